"""Pictures of counterexamples, of the lattice of partitions and of the impossibility proof."""

from axiomatics.reports.figures_files import save_figure
from axiomatics.reports.figures_lattice import lattice_figure
from axiomatics.reports.figures_proof import forcing_figure, impossibility_figure
from axiomatics.reports.figures_witness import witness_figure

__all__ = ["forcing_figure", "impossibility_figure", "lattice_figure", "save_figure", "witness_figure"]
