"""The analysis of variance as a DataFrame that looks as it does in a textbook."""

import pandas as pd


class AnovaFrame(pd.DataFrame):  # type: ignore[misc]
    """The residuals have no F or p. Those cells hold NaN, and show as empty."""

    @property
    def _constructor(self) -> type:
        """So that the table still looks the same after `.round(2)`."""
        return AnovaFrame

    def __repr__(self) -> str:
        return self.to_string(na_rep="") if self._has_blanks() else super().__repr__()

    def _repr_html_(self) -> str | None:
        return self.to_html(na_rep="") if self._has_blanks() else super()._repr_html_()

    def _has_blanks(self) -> bool:
        """A NaN in any other row is a result that is undefined, and must be seen."""
        return list(self.index[self.isna().any(axis=1)]) == ["Residuals"]
