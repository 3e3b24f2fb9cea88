"""What makes a result show itself. This is the one place where a lower layer calls on the reports."""


class Displayed:
    """A value that a notebook shows as tables and figures. `reports.notebook` says how."""

    def _repr_html_(self) -> str:
        from axiomatics.reports.notebook import as_html

        return as_html(self)

    def _as_text(self) -> str:
        from axiomatics.reports.notebook import as_text

        return as_text(self)
