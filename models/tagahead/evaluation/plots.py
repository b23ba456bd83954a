"""The papers' plots, drawn from a report as SVG."""

import io
from collections.abc import Callable
from functools import partial

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tagahead.evaluation.results import Recommendation, Report, Retrieval, Word

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222222")
_MARKERS = "os^vDP"


def draw(report: Report) -> dict[str, bytes]:
    """Each plot that the report has figures for, by name."""
    plots: dict[str, Callable[[Axes], None]] = {
        "cold-start": partial(_cold_start, report.recommendation)
    }
    if methods := report.retrieval:
        plots["dimensions"] = partial(_dimensions, methods)
        plots["sensitivity"] = partial(_sensitivity, methods)
        plots["training-size"] = partial(_training_size, methods)
        plots["trust"] = partial(_trust, methods)
    return {name: _svg(plot) for name, plot in plots.items()}


def _svg(plot: Callable[[Axes], None]) -> bytes:
    with matplotlib.rc_context(
        {"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False}
    ):
        figure = Figure(figsize=(5.6, 4.2), layout="constrained")
        axes = figure.add_subplot()
        plot(axes)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
        figure.savefig(out := io.BytesIO(), format="svg", metadata={"Date": None})
    return out.getvalue()


def _cold_start(table: Recommendation, axes: Axes) -> None:
    for row, colour, marker in zip(table.rows, _COLOURS, _MARKERS, strict=False):
        axes.plot(np.array(row.precision, float), color=colour, marker=marker, label=row.name)
    axes.set(xlabel="Tags given", ylabel="Precision at 5", xticks=range(len(table.photos)))
    axes.set_ylim(bottom=0)


def _dimensions(methods: list[Retrieval], axes: Axes) -> None:
    for method, colour in zip(methods, _COLOURS, strict=False):
        if sweep := method.sweep:
            axes.plot(sweep.dimensions, sweep.map, color=colour, marker=".", label=method.name)
            axes.axvline(sweep.chosen, color=colour, linestyle=":")
    axes.set(xlabel="Dimensions (dotted: chosen)", ylabel="MAP on held-out training photos")
    _logarithmic(axes)
    axes.set_ylim(bottom=0)


def _sensitivity(methods: list[Retrieval], axes: Axes) -> None:
    for method, colour in zip(methods, _COLOURS, strict=False):
        if sweep := method.sweep:
            _scatter(axes, sweep.means, sweep.variances, colour, method.name)
            at = int(np.argmax(sweep.variances))
            place = sweep.means[at], sweep.variances[at]
            axes.annotate(sweep.tags[at], place, (4, 2), textcoords="offset points", color=colour)
    axes.set(xlabel="A query's average precision: mean over dimensions", ylabel="Its variance")


def _training_size(methods: list[Retrieval], axes: Axes) -> None:
    _by_word(axes, methods, lambda word: word.training_photos)
    axes.set(xlabel="Training photos with the tag")
    _logarithmic(axes)


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter("")


def _trust(methods: list[Retrieval], axes: Axes) -> None:
    axes.plot([0, 1], [0, 1], color="grey", linewidth=0.8)
    _by_word(axes, methods, lambda word: word.predicted)
    axes.set(xlabel="Average precision on training photos")


def _by_word(axes: Axes, methods: list[Retrieval], across: Callable[[Word], float | None]) -> None:
    for method, colour in zip(methods, _COLOURS, strict=False):
        precisions = [word.precision for word in method.words]
        _scatter(axes, [across(word) for word in method.words], precisions, colour, method.name)
    axes.set(ylabel="Average precision on test photos")


def _scatter(axes: Axes, across: list, up: list[float], colour: str, label: str) -> None:
    axes.plot(np.array(across, float), up, "o", color=colour + "90", mew=0, ms=3.5, label=label)
