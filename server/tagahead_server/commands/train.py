import logging
from pathlib import Path

import click

from tagahead.settings import Settings

log = logging.getLogger(__name__)


@click.command()
@click.argument(
    "corpus", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The pack's folder.",
)
@click.option(
    "--min-owners",
    type=click.IntRange(min=1),
    help="Keep tags that this many owners use; the paper's is 150.  "
    "[default: 3, or 1 for a corpus of one or two people]",
)
def command(corpus: tuple[Path, ...], out: Path, min_owners: int | None) -> None:
    """Build a pack from tagged photos: JSON Lines, CSV or YFCC100M's TSV, plain or compressed.

    A bad row is reported with its line and left out.
    """
    from tagahead.corpus import Corpus
    from tagahead.pack import check_replaceable
    from tagahead.training.train import train

    check_replaceable(out)
    rows = Corpus.read(corpus, Settings.from_env(), min_owners)
    log.info(f"{len(rows):,} rows, {len(rows.pictured):,} photos, {len(rows.tags):,} tags")
    train(rows).save(out)
    log.info(f"saved the pack in {out}")
