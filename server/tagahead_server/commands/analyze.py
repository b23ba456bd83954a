"""``tagahead analyze``: what a photo's file and pixels say."""

import json
import sys
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from tagahead import context
from tagahead.analyzers.pipeline import Pipeline
from tagahead.errors import BadInput
from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.progress import progress
from tagahead.settings import Settings
from tagahead_server.commands.options import pack_option, settings_with

SHOWN_NEAREST = 10
FEW = 10


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each photo.")
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="paper: the first paper's SVMs, which need no download, in place of the encoder.",
)
@pack_option
def command(photos: tuple[str, ...], as_json: bool, method: str, pack: Path | None) -> None:
    """Print each photo's time, place, keywords, count of faces and automatic tags.

    A file that can't be read is named on standard error, and the exit status is then 1.
    """
    pipeline = _pipeline(settings_with(pack), method)
    failed = False
    # Each printed line redraws a bar, however short the work.
    for path in progress(photos, "analysing", "photos") if len(photos) > FEW else photos:
        try:
            report = _report(path, pipeline.analyze(Path(path)))
        except BadInput as error:
            failed = True
            tqdm.write(f"{click.format_filename(path)}: {error}", sys.stderr)
        else:
            with tqdm.external_write_mode():
                click.echo(json.dumps(report) if as_json else _as_text(report))
    sys.exit(int(failed))


def _pipeline(settings: Settings, method: str) -> Pipeline:
    if method == "default":
        return Pipeline(settings, Pack.load(settings.pack))
    from tagahead.analyzers.faces import FaceAnalyzer
    from tagahead.papers.analyzer import SvmAnalyzer

    scene, faces = SvmAnalyzer(settings, None), FaceAnalyzer(settings, None)
    return Pipeline(settings, analyzers={"scene": scene, "faces": faces}, embed=False)


def _report(path: str, facts: Facts) -> dict[str, Any]:
    return {
        "path": path,
        "taken": facts.taken and facts.taken.isoformat(),
        "lat": facts.lat,
        "lon": facts.lon,
        "width": facts.width,
        "height": facts.height,
        "keywords": facts.keywords,
        "faces": facts.faces,
        "auto_tags": [*facts.auto_tags, *context.context_tags(facts)],
        "nearest": list(facts.nearest)[:SHOWN_NEAREST],
        "found": list(facts.found),
    }


def _as_text(report: dict[str, Any]) -> str:
    lines = [click.format_filename(report["path"])]
    for name, value in report.items():
        if isinstance(value, float):
            value = round(value, 5)
        if name != "path" and value not in (None, []):
            lines.append(f"  {name:<10} {', '.join(value) if isinstance(value, list) else value}")
    return "\n".join(lines)
