"""Scores of single objects. An object's mates in a sample are the others in its cluster of Q."""

from dataclasses import dataclass

import numpy as np

from axiomatics.stability.measures import Contingency, quotient


@dataclass(frozen=True, eq=False)
class ObjectScores:
    """Arrays with one row an object. An undefined score is masked."""

    #: The number of samples that held the object.
    draws: np.ndarray
    #: For each cluster, the mean share of the object's mates that come from it. Rows sum to 1.
    membership: np.ma.MaskedArray
    #: For each cluster, the mean share of its other sampled objects that are the object's mates.
    filiation: np.ma.MaskedArray
    #: The object's part of 1 - isolation of its cluster. A cluster's parts sum to exactly that.
    lost_isolation: np.ma.MaskedArray
    #: The same as a share of the cluster's loss, undefined if there is none.
    lost_share: np.ma.MaskedArray


class ObjectTally:
    """Running sums of the scores, so that no sample has to be kept."""

    def __init__(self, labels: np.ndarray) -> None:
        n, k = len(labels), labels.max() + 1
        self._labels = labels
        self._draws, self._accompanied, self._lost = np.zeros(n, int), np.zeros(n, int), np.zeros(n)
        self._membership, self._filiation = np.zeros((n, k)), np.zeros((n, k))
        self._isolation_samples = np.zeros(k)

    def add(self, counts: Contingency) -> None:
        # In one sample, all objects of a cell score alike. With noise, most cells are empty.
        j, own, q = np.nonzero(counts.table)
        place = np.cumsum(counts.table > 0)[counts.cell] - 1

        def by_object(values: np.ndarray) -> np.ndarray:
            return np.bincount(counts.object, values[place], minlength=len(self._labels))

        mates = counts.column_sums[j, q] - 1
        self._draws += np.bincount(counts.object, minlength=len(self._labels))
        self._accompanied += by_object(mates > 0).astype(int)
        for cluster in range(counts.table.shape[1]):
            itself = own == cluster
            mates_there = counts.table[j, cluster, q] - itself
            self._membership[:, cluster] += by_object(mates_there / np.maximum(mates, 1))
            self._filiation[:, cluster] += by_object(
                quotient(mates_there, counts.row_sums[j, cluster] - itself)
            )

        # Dividing by each sample's own pi makes the parts add up exactly; its mean would not.
        expected_joined = counts.row_sums * (counts.total - counts.row_sums) * counts.pi
        foreign_mates = counts.column_sums[j, q] - counts.table[j, own, q]
        self._lost += by_object(np.nan_to_num(quotient(foreign_mates, expected_joined[j, own])))
        self._isolation_samples += (expected_joined > 0).sum(axis=0)

    def scores(self) -> ObjectScores:
        drawn = self._draws > 0
        own = self._labels[drawn]
        lost, share = np.full((2, len(drawn)), np.nan)
        lost[drawn] = quotient(self._lost[drawn], self._isolation_samples[own])
        share[drawn] = quotient(lost[drawn], np.bincount(own, lost[drawn])[own])
        return ObjectScores(
            draws=self._draws,
            membership=np.ma.masked_invalid(quotient(self._membership, self._accompanied[:, None])),
            filiation=np.ma.masked_invalid(quotient(self._filiation, self._draws[:, None])),
            lost_isolation=np.ma.masked_invalid(lost),
            lost_share=np.ma.masked_invalid(share),
        )
