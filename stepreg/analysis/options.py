"""The options of a search among models, however they are spelt."""

from collections.abc import Iterable

from stepreg.errors import InputError, did_you_mean

_SPELLINGS = {
    "adjr2": "adj_r_squared", "adj_r2": "adj_r_squared", "adjusted_r_squared": "adj_r_squared",
    "p_value": "p", "pvalue": "p", "both": "stepwise", "null": "empty",
}  # fmt: skip


def one_of(option: str, typed: object, choices: Iterable[str]) -> str:
    """The choice that was typed for an option.

    >>> one_of("criterion", "BIC", ["aic", "bic"])
    'bic'
    """
    choices, name = list(choices), str(typed).strip().lower().replace("-", "_").replace(" ", "_")
    if (choice := _SPELLINGS.get(name, name)) in choices:
        return choice
    advice = did_you_mean(name, choices)
    raise InputError(f"{option} is one of {', '.join(choices)}, and not {typed!r}.{advice}")
