"""Figures as SVG, PDF and PNG files."""

import hashlib
import io
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.reports.document import Figure
from axiomatics.system.files import write_atomically

# Without dates, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# Names are text, never TeX, and journals refuse the Type 3 fonts that matplotlib embeds by default.
_SETTINGS: Any = {"svg.hashsalt": "axiomatics", "text.parse_math": False, "pdf.fonttype": 42}


def image(figure: Figure, kind: str) -> bytes:
    """The figure as `svg`, `pdf` or `png`, whatever style the user has set for their own plots."""
    from matplotlib import style

    content = io.BytesIO()
    with style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.draw().savefig(content, format=kind, dpi=200, metadata=_METADATA[kind])
    return content.getvalue()


def image_kind(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"cannot write a figure as {path}: end the name with .svg, .pdf or .png")
    return kind


def save_figure(figure: Figure, path: Path | str) -> None:
    """Write the figure as SVG, PDF or PNG, by the ending of the name."""
    write_atomically(Path(path), image(figure, image_kind(Path(path))))


@dataclass
class Attachments:
    """The image files that a Markdown or LaTeX document refers to, by their paths from its folder."""

    folder: str
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, content: bytes, kind: str) -> str:
        """Name a file after its content, so that a new build never changes what an old one shows."""
        path = f"{self.folder}/{hashlib.sha256(content).hexdigest()[:12]}.{kind}"
        self.files[path] = content
        return path
