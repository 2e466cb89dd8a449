"""Draws the theory's plots with matplotlib, which is an optional extra."""

from __future__ import annotations

from io import BytesIO

import matplotlib
from matplotlib.figure import Figure as Canvas

from derivations.report.outline import Figure
from derivations.report.plots import Plot, plots

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw_figures(image_format: str) -> list[Figure]:
    with matplotlib.rc_context({"font.family": "serif", "mathtext.fontset": "cm", "svg.hashsalt": "derivations"}):
        return [Figure(plot.name, plot.caption, plot.after, _drawn(plot, image_format)) for plot in plots()]


def _drawn(plot: Plot, image_format: str) -> bytes:
    canvas = Canvas(figsize=(6.4, 3.9), layout="constrained")
    axes = canvas.add_subplot(xlabel=plot.axes[0], ylabel=plot.axes[1], xscale="log" if plot.logarithmic else "linear")
    for curve in plot.curves:
        (line,) = axes.plot(curve.x, curve.y, "-" if curve.points else "--", label=curve.label)
        axes.plot(curve.sampled, curve.points, "o", color=line.get_color(), markersize=4.5)
    for (label, x, y), marker in zip(plot.marks, "Dv", strict=False):
        axes.axvline(x, color="0.6", linestyle=":", linewidth=1)
        axes.plot([x], [y], marker, color="black", label=label)
    # A bound may grow without end, and should not flatten the rest.
    heights = [*(y for curve in plot.curves if curve.points for y in curve.y), *(y for _, _, y in plot.marks)]
    axes.set_ylim(0, 1.35 * max(heights))
    axes.spines[["top", "right"]].set_visible(False)
    canvas.legend(loc="outside upper center", ncols=3, frameon=False)
    image = BytesIO()
    canvas.savefig(image, format=image_format, metadata=_UNDATED[image_format])
    return image.getvalue()
