"""Users' data files, and measures at data scale."""

from axiomatics.data.agreement import compare
from axiomatics.data.matrices import DistanceTable, read_distances
from axiomatics.data.reading import Points, read_points
from axiomatics.data.scoring import Score, Status, score

__all__ = ["DistanceTable", "Points", "Score", "Status", "compare", "read_distances", "read_points", "score"]
