"""Fisher's irises by petal length and width, as in Bertrand's slides: k-means and 500 samples of 80%."""

from sklearn.datasets import load_iris

from axiomatics.reports.stability import stability_blocks
from axiomatics.reports.terminal import progress, show
from axiomatics.stability import assess

if __name__ == "__main__":
    petals = load_iris(as_frame=True).data[["petal length (cm)", "petal width (cm)"]]
    petals.index += 1  # The slides count the flowers from 1.
    with progress("stability") as update:
        assessment = assess(petals, range(2, 7), samples=500, null_sets=200, progress=update)
    show(stability_blocks(assessment, every_k=True))
