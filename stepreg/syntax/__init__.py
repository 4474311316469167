"""One small grammar for arithmetic, claims and model formulas. Nothing typed is ever run."""

from stepreg.syntax.arithmetic import parse_arithmetic, parse_claim
from stepreg.syntax.formula import parse_model
from stepreg.syntax.grammar import MAX_DEPTH, MAX_LENGTH

__all__ = ["MAX_DEPTH", "MAX_LENGTH", "parse_arithmetic", "parse_claim", "parse_model"]
