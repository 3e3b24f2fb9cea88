"""What each domain brings to the search: how its members are drawn, and how they are made simpler."""

from random import Random

from axiomatics.axioms.evaluation import Values
from axiomatics.core.distances import Domain
from axiomatics.replay.trials import Trial
from axiomatics.search.distance_shrinking import DistanceShrinker
from axiomatics.search.point_sampling import PointSampler
from axiomatics.search.point_shrinking import PointShrinker
from axiomatics.search.sampling import Sampler
from axiomatics.search.searching import Search
from axiomatics.search.shrinking import Shrinker
from axiomatics.system.budget import Clock

_OWN: dict[Domain, tuple[type[Sampler], type[Shrinker]]] = {
    Domain.POSITIVE: (Sampler, DistanceShrinker),
    Domain.METRIC: (Sampler, DistanceShrinker),
    Domain.EUCLIDEAN: (PointSampler, PointShrinker),
}


def search_for(trial: Trial, fixed: Values, n: int, seed: int, clock: Clock, dim: int | None) -> Search:
    sampler, _ = _OWN[trial.domain]
    return Search(trial, fixed, sampler(trial.runner, n, trial.domain, Random(seed), dim or 0), seed, clock)


def shrinker_for(search: Search, values: Values) -> Shrinker:
    _, shrinker = _OWN[search.trial.domain]
    return shrinker(search, values)
