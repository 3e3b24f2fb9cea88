from axiomatics.cli.options import Json
from axiomatics.reports.document import Report


def command(json: Json = False) -> Report:
    """Show the catalogue and the axioms, each with its definition."""
    from axiomatics.reports.listing import listing

    return listing()
