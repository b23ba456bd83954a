"""``tagahead evaluate``"""

import logging
from pathlib import Path

import click

from tagahead.settings import Settings

log = logging.getLogger(__name__)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("evaluate")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="evaluation",
    show_default=True,
    help="The folder for report.html and report.json.",
)
@click.option("--test", type=_FILE, help="Tagged rows to test on.  [default: a fifth, held out]")
@click.option(
    "--labels",
    type=_FILE,
    multiple=True,
    help="Rows of an image and a label (day, night, indoor, outdoor, city, landscape), for the "
    "classifiers. May be repeated.  [default: the photos tagged with those words]",
)
@click.option("--min-owners", type=click.IntRange(min=1), help="As for `tagahead train`.")
@click.option(
    "--photos",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    help="The most test photos to recommend tags for.",
)
@click.option("--quick", is_flag=True, help="Leave out the SVMs' tags and the SIFT visual terms.")
@click.option("--plots", is_flag=True, help="Also write each plot as an SVG file.")
def command(
    corpora: tuple[Path, ...],
    out: Path,
    test: Path | None,
    labels: tuple[Path, ...],
    min_owners: int | None,
    photos: int,
    quick: bool,
    plots: bool,
) -> None:
    """Run both papers' experiments on tagged photos, and write a report.

    A CORPUS is a file that `tagahead train` takes. What it can't support, such as search without
    photos, is skipped and named. Prints the paths of the files written.
    """
    from tagahead.evaluation.experiments import Plan, evaluate
    from tagahead.evaluation.report import write

    out.mkdir(parents=True, exist_ok=True)
    report = evaluate(Plan(corpora, test, labels, min_owners, photos, quick), Settings.from_env())
    for reason in report.skipped:
        log.info("skipped %s", reason)
    for path in write(report, out, plots):
        click.echo(path)
