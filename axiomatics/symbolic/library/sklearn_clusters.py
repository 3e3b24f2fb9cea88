"""scikit-learn's tables of two arrays of labels, and their mutual information."""

from typing import Any

import numpy as np
from sklearn.metrics import cluster

from axiomatics.symbolic.library.scipy_special import x_log_y
from axiomatics.symbolic.library.standard import to_float
from axiomatics.symbolic.library.table import functions


def _mutual_information(labels_true: Any, labels_pred: Any) -> Any:
    cluster.mutual_info_score(labels_true, labels_pred)  # It raises on what are no labels.
    table = cluster.contingency_matrix(labels_true, labels_pred)
    n, rows, columns = int(table.sum()), table.sum(axis=1), table.sum(axis=0)
    shares = ((to_float(x) / n, rows[i] * columns[j]) for (i, j), x in np.ndenumerate(table))
    return to_float(sum(x_log_y(share, share * n * n / independent) for share, independent in shares))


_LABELS = "labels_true:wholes labels_pred:wholes"
functions(cluster, "contingency_matrix pair_confusion_matrix", _LABELS)
functions(cluster, "mutual_info_score", _LABELS, _mutual_information, shadowed=False)
