"""A student's own claim: true for every n, false on a small data set, or undecided."""

import re
from dataclasses import replace

from stepreg.errors import InputError, did_you_mean
from stepreg.proofs import names, presenting
from stepreg.proofs.checking.atoms import CannotCheck
from stepreg.proofs.claims import deciding, examples, reporting, with_matrices
from stepreg.proofs.claims.reading import Claim, read
from stepreg.proofs.claims.time_limit import OutOfTime, time_limit
from stepreg.proofs.result import Result
from stepreg.proofs.theorems import THEOREMS

SECONDS = 5
ABOUT_SAMPLING = re.compile(r"\b(E ?[\[(]|Var ?[\[(]|Cov ?[\[(])|[βσε]|\bbeta_?[01]?\b")


def verdict(typed: str) -> Result:
    """Look for a counter-example first. Only a claim that survives goes on to the algebra."""
    hint = did_you_mean(typed, [*names.NAMES, *names.NAMES.values()])
    if not re.search("[=<>≠≤≥]", typed):
        raise InputError(
            f"No theorem is called '{typed[:60]}'.{hint} `stepreg prove` lists them. "
            "A claim of your own needs two sides, as in sum(e) = 0."
        )
    if ABOUT_SAMPLING.search(typed):
        why = "Claims about β, σ, E or Var cannot be tried on a data set."
        return reporting.not_tried(typed, why + hint)
    claim = read(typed)
    if claim.has_matrices:
        claim = with_matrices.with_sizes(claim)
    fewest = None
    for example in (with_matrices if claim.has_matrices else examples).examples(claim):
        if example.is_against:
            return reporting.false(claim, example)
        fewest = min(len(example.columns["y"]), fewest or 99)
    if fewest is None:
        return reporting.undecided(claim, "Its sides had no value on any data set that was tried.")
    return _by_algebra(claim, fewest)


def _by_algebra(claim: Claim, fewest: int) -> Result:
    if key := _theorem_stating(claim):
        return presenting.proof(key)
    why = "It held on every small data set that was tried, but that is not a proof, and "
    try:
        with time_limit(SECONDS):
            if claim.has_matrices and with_matrices.is_proved(claim):
                return reporting.true(claim)
            if not claim.has_matrices and deciding.is_proved(claim, fewest):
                return reporting.true(claim, fewest)
    except OutOfTime:
        return reporting.undecided(claim, why + "the algebra ran out of time.")
    except CannotCheck as error:
        return reporting.undecided(claim, f"{why}the algebra stopped: {error}.")
    return reporting.undecided(claim, why + "the algebra found none.")


def _theorem_stating(claim: Claim) -> str | None:
    """The theorem, if the claim is one in other spelling, or with its sides swapped."""
    statement = claim.statement
    swapped = replace(statement, left=statement.right, right=statement.left)
    forms = (statement, swapped) if statement.relation == "=" else ()
    for key, theorem in THEOREMS.items():
        is_named_so = "=" in names.NAMES[key] and theorem.statements[0] in forms
        if is_named_so and claim.has_intercept:
            return key
    return None
