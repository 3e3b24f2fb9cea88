"""Whether anything can satisfy some axioms together: an impossibility theorem, or a function that does."""

from axiomatics.exploring.api import Exploration, explore, sweep
from axiomatics.exploring.maps import Map

__all__ = ["Exploration", "Map", "explore", "sweep"]
