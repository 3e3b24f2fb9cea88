"""What makes a result show itself in Jupyter."""


class Displayed:
    """A value that a notebook shows as tables and figures. `reports.notebook` says how."""

    def _repr_html_(self) -> str:
        from axiomatics.reports.notebook import as_html

        return as_html(self)
