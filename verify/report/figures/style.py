"""One look for every figure. Series differ in marker and dash as well as colour, to read in greyscale."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from verify.base.ownership import write_owned

DPI = 160
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X"]
DASHES = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 3))]

STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.92",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "mormax",
    "text.usetex": False,
}


def series(i: int) -> dict[str, Any]:
    """The keywords of ``plot`` for the i-th series."""
    i %= len(COLOURS)
    return {"color": COLOURS[i], "marker": MARKERS[i], "linestyle": DASHES[i]}


def literal(text: str) -> str:
    """A user's text, which Matplotlib must not read as mathematics."""
    return "".join(c if c.isprintable() else "?" for c in text).replace("$", r"\$")


@contextmanager
def figure(path: Path, size: tuple[float, float] = (6, 3.8), pdf: bool = False) -> Iterator[Figure]:
    """Draw inside the block. ``path`` ends in .png, and a PDF goes beside it. The bytes are reproducible."""
    with matplotlib.rc_context(STYLE):
        drawing = Figure(figsize=size, layout="constrained")
        yield drawing
        files = {path.name: _png(drawing)}
        if pdf:
            drawing.set_layout_engine("none")  # The layout has just been worked out.
            drawing.savefig(content := io.BytesIO(), format="pdf", dpi=DPI, metadata={"CreationDate": None})
            files[path.with_suffix(".pdf").name] = content.getvalue()
        write_owned(path.parent, files)


def _png(drawing: Figure) -> bytes:
    """With a palette, which takes a third of the bytes."""
    drawing.savefig(whole := io.BytesIO(), format="png", dpi=DPI, pil_kwargs={"compress_level": 0})
    image = (
        Image.open(whole).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    )
    image.save(content := io.BytesIO(), "png", dpi=(DPI, DPI))
    return content.getvalue()
