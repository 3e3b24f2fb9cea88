"""Cluster stability by isolation and cohesion: which clusters can be trusted, and why one is weak."""

from axiomatics.stability.assessment import assess
from axiomatics.stability.estimates import Estimate
from axiomatics.stability.objects import ObjectScores
from axiomatics.stability.profiles import CrossTable, Profile
from axiomatics.stability.results import Assessment, ClusterStability, PartitionStability

__all__ = [
    "Assessment",
    "ClusterStability",
    "CrossTable",
    "Estimate",
    "ObjectScores",
    "PartitionStability",
    "Profile",
    "assess",
]
