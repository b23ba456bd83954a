"""A report as one self-contained page, and as JSON."""

from base64 import b64encode
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from tagahead.evaluation.plots import draw
from tagahead.evaluation.results import Report


def write(report: Report, folder: Path, with_plots: bool = False) -> list[Path]:
    """``report.html`` and ``report.json``, and if asked each plot as a file of its own."""
    plots = draw(report)
    files = {
        "report.html": _page(report, plots).encode(),
        "report.json": msgspec.json.format(msgspec.json.encode(report)) + b"\n",
    }
    if with_plots:
        files |= {f"{name}.svg": svg for name, svg in plots.items()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def stars(p: float | None) -> str:
    """As in the paper: one for p < 0.05, two for p < 0.01, three for p < 0.001."""
    return "" if p is None else "*" * sum(p < level for level in (0.05, 0.01, 0.001))


def _page(report: Report, plots: dict[str, bytes]) -> str:
    loader = PackageLoader("tagahead.evaluation", ".")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"figure": figure, "stars": stars}
    encoded = {name: b64encode(svg).decode() for name, svg in plots.items()}
    return pages.get_template("report.html").render(report=report, plots=encoded)
