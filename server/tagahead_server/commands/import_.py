"""``tagahead import``"""

from pathlib import Path

import click
from tqdm import tqdm

from tagahead.library.importing import Outcome, import_tags
from tagahead.settings import Settings
from tagahead.store import library
from tagahead.store.database import LOCAL_USER, Database
from tagahead_server.commands.options import pack_option, settings_with, user_option

_FATES = ("new", "changed", "moved", "missing", "unchanged")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--no-wait",
    is_flag=True,
    help="Return once the tags are in. The server, or the next import, analyses the pixels.",
)
@pack_option
@user_option
def command(paths: tuple[Path, ...], no_wait: bool, pack: Path | None, user: str | None) -> None:
    """Add photos and their tags to the library, and return when they are searchable.

    PATHS are photos, folders, Flickr or Google Takeout exports (zipped or not), and CSV or JSON
    Lines files. Run it again at any time: it skips what it has seen, and follows what has moved.
    No source is ever changed.
    """
    settings, user = settings_with(pack), user or LOCAL_USER
    if pack:
        from tagahead.pack import Pack

        Pack.load(pack)  # Refused now, and not by each worker later.
    database = Database(settings)
    outcome = import_tags(settings, database, user, paths)
    try:
        _analyse(settings, database, user, outcome, wait=not no_wait)
    finally:
        with database.read() as db:
            failed = [row for row in library.failures(db, user) if row.id in outcome.photos]
        outcome.problems += [f"{row.path}: {row.error}" for row in failed]
        _summarize(outcome)
    if not outcome.photos and not outcome.words:
        raise click.ClickException("nothing was found to import")


def _analyse(
    settings: Settings, database: Database, user: str, outcome: Outcome, wait: bool
) -> None:
    if not wait:
        from tagahead.library.previews import store_copies
        from tagahead.store.blobs import open_blobs

        for _ in store_copies(database, open_blobs(database), user, outcome.photos):
            pass
        return
    from tagahead_worker.library import analyse_library

    with tqdm(desc="Tags are in. Analysing", unit=" photos", delay=1, mininterval=1) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        analyse_library(settings, database, user, outcome.photos, show)


def _summarize(outcome: Outcome) -> None:
    for path in outcome.left:
        click.echo(f"Not read, unless you name it: {path}", err=True)
    if outcome.problems:
        click.echo(f"Couldn't read ({len(outcome.problems):,}):", err=True)
        for problem in outcome.problems:
            click.echo(f"  {problem}", err=True)
    total = len(outcome.photos)
    counts = ", ".join(
        f"{outcome.counts[fate]:,} {fate}" for fate in _FATES if outcome.counts[fate]
    )
    click.echo(f"{total:,} photo{'' if total == 1 else 's'}{': ' if counts else ''}{counts}")
