"""Regions around the data from which structureless points are drawn uniformly."""

from dataclasses import dataclass

import numpy as np

#: Above this dimension a hull has too many facets to build.
_HULL_DIMENSIONS = 6
_MOST_FACETS = 100_000
#: An extent this small beside the largest is rounding error.
_FLAT = 1e-9


@dataclass(frozen=True, eq=False)
class Box:
    name: str
    corner: np.ndarray
    #: One edge vector a row.
    edges: np.ndarray

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return self.corner + np.einsum("ne,ef->nf", rng.random((n, len(self.edges))), self.edges)


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex hull, cut into the simplices that join its facets to a point inside."""

    centre: np.ndarray
    #: From the centre to each vertex.
    rays: np.ndarray
    #: One facet a row, as indices into the rays.
    facets: np.ndarray
    #: Each simplex's share of the volume.
    shares: np.ndarray
    name = "convex hull"

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        facets = self.facets[rng.choice(len(self.facets), n, p=self.shares)]
        # Flat Dirichlet weights are uniform in a simplex. The first is the centre's.
        weights = rng.dirichlet(np.ones(facets.shape[1] + 1), n)[:, 1:]
        return self.centre + np.einsum("nv,nvf->nf", weights, self.rays[facets])


Region = Box | Hull


def bounding_box(points: np.ndarray) -> Box:
    return Box("bounding box", points.min(axis=0), np.diag(np.ptp(points, axis=0)))


def null_region(points: np.ndarray) -> Region:
    """The convex hull within the points' affine span, or if that is impractical their principal-axis box.

    No column may be constant.
    """
    centre = points.mean(axis=0)
    rays = points - centre
    # An affine map keeps ratios of volumes, so the facets can be found where the cloud is round.
    rounded, extents, _ = np.linalg.svd(
        (rays - rays.mean(axis=0)) / np.ptp(rays, axis=0), full_matrices=False
    )
    dimension = int((extents > _FLAT * extents[0]).sum())
    rounded = rounded[:, :dimension]
    facets = _facets(rounded)
    if facets is None:
        axes = np.linalg.svd(rays, full_matrices=False)[2][:dimension]
        along = rays @ axes.T
        return Box(
            "principal-axis box", centre + along.min(axis=0) @ axes, np.ptp(along, axis=0)[:, None] * axes
        )
    volumes = np.abs(np.linalg.det(rounded[facets]))
    vertices, renumbered = np.unique(facets, return_inverse=True)
    return Hull(centre, rays[vertices], renumbered.reshape(facets.shape), volumes / volumes.sum())


def _facets(points: np.ndarray) -> np.ndarray | None:
    """The hull's facets as simplices, or None if there would be too many."""
    n, dimension = points.shape
    if dimension > _HULL_DIMENSIONS:
        return None
    if dimension == 1:
        return np.array([[points.argmin()], [points.argmax()]])
    from scipy.spatial import ConvexHull

    # Points along a curve can have n^3 facets, so the hull is tried on ever finer subsets.
    for stride in (2**power for power in reversed(range(max(n // 64, 1).bit_length()))):
        # Qhull's default triangulation can overlap where many points share a facet, as on a grid.
        facets = ConvexHull(points[::stride], qhull_options="QJ").simplices
        if stride > 1 and len(facets) > _MOST_FACETS:
            return None
    return facets
