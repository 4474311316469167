"""A symbol is declared once, in LaTeX. Its Unicode spelling is derived from that."""

import re
import unicodedata
from functools import cache

ACCENTS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
COMMANDS = {
    "alpha": "α", "beta": "β", "chi": "χ", "delta": "δ", "Delta": "Δ", "varepsilon": "ε",
    "lambda": "λ", "mu": "μ", "pi": "π", "rho": "ρ", "sigma": "σ", "sum": "Σ", "top": "'",
    "times": "×", "ne": "≠", "le": "≤", "ge": "≥", "approx": "≈", "pm": "±", "sim": "~",
    "cdot": "·", "cdots": "⋯",
}  # fmt: skip
SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


@cache
def symbol_text(latex: str) -> str:
    r"""The Unicode spelling of a symbol, or of a short phrase of symbols.

    >>> [symbol_text(s) for s in (r"\bar{y}", "S_{xy}", r"\mathrm{SE}(b_1)", r"R^2_\mathrm{adj}")]
    ['ȳ', 'Sxy', 'SE(b₁)', 'R²(adj)']
    """
    text = re.sub(r"\\sum ", "Σ", latex).replace(r"\,", "")
    text = re.sub(r"\\([A-Za-z]+)", lambda match: COMMANDS.get(match[1], match[0]), text)
    text = re.sub(r"_\\mathrm\{([^{}]*)\}", r"(\1)", text)
    text = re.sub(r"\\(?:mathrm|mathbf|text)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\(bar|hat|tilde)\{(.)\}", lambda match: match[2] + ACCENTS[match[1]], text)
    text = re.sub(r"_(\{[^{}]*\}|.)", lambda match: match[1].translate(SUBSCRIPTS), text)
    text = re.sub(r"\^(\{[^{}]*\}|.)", lambda match: match[1].translate(SUPERSCRIPTS), text)
    return unicodedata.normalize("NFC", re.sub(r"[{}]", "", text).replace("-", "−"))


def escape_latex(text: str) -> str:
    """A user's text, with nothing left in it that LaTeX would obey."""
    return text.translate(LATEX_ESCAPES)
