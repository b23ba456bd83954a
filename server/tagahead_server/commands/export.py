"""``tagahead export``"""

import os
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click

from tagahead.errors import BadInput
from tagahead.formats.stock import SITES
from tagahead.library import exporting, files
from tagahead.settings import Settings
from tagahead.store.database import LOCAL_USER, Database
from tagahead.store.library_backups import stored_photos
from tagahead_server.commands.options import user_option

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "adobe"}


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "kind",
    type=click.Choice(["xmp", *SITES, "jsonl"], case_sensitive=False),
    help="[default: xmp, or by the ending of --out: jsonl, or adobe for .csv]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The file to write, or for xmp a folder.  [default: standard output; beside the photos]",
)
@click.option(
    "--naming",
    type=click.Choice(["auto", "full", "short"]),
    default="auto",
    show_default=True,
    help="Of sidecars: full is photo.jpg.xmp, short is photo.xmp; auto updates those that exist.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@user_option
def command(
    paths: tuple[Path, ...],
    kind: str | None,
    out: Path | None,
    naming: str,
    dry_run: bool,
    user: str | None,
) -> None:
    """Write the library's tags out; with PATHS, only those of these photos and folders.

    XMP sidecars are merged into those that exist. Photos themselves are never changed.
    """
    database, user = Database(Settings.from_env()), user or LOCAL_USER
    kind = kind or _FORMAT_OF_SUFFIX.get(out.suffix.lower() if out else "", "xmp")
    roots = [str(path.resolve() if path.is_dir() else files.canonical(path)) for path in paths]
    if next(stored_photos(database, user, roots), None) is None and (roots or kind != "jsonl"):
        raise BadInput(f"the library has no photos{' under these paths' if roots else ''}")
    if kind == "xmp":
        _write_sidecars(exporting.Sidecars(database, user, naming, out), roots, dry_run)
    elif kind == "jsonl":
        words = [] if roots else exporting.word_lines(database, user)
        lines = exporting.photo_lines(stored_photos(database, user, roots))
        _write_lines(chain(lines, words), out, dry_run)
    else:
        photos = stored_photos(database, user, roots)
        _write_lines(exporting.stock_lines(kind, photos, _tell), out, dry_run)


def _write_sidecars(sidecars: exporting.Sidecars, roots: list[str], dry_run: bool) -> None:
    count = 0
    for edit in sidecars.export(roots, write=not dry_run):
        count += 1
        changes = [f"+{tag}" for tag in edit.added] + [f"-{tag}" for tag in edit.removed]
        doing = "create" if edit.old is None else "update"
        click.echo(f"{doing} {edit.path}: {', '.join(changes) or 'order and hierarchy'}")
    _tell(f"Sidecars {'that would be ' if dry_run else ''}written: {count:,}")
    if sidecars.problems:
        raise click.ClickException("\n  ".join(["some were not written:", *sidecars.problems]))


def _write_lines(lines: Iterable[str], out: Path | None, dry_run: bool) -> None:
    if out is None or dry_run:
        sys.stdout.buffer.writelines(map(str.encode, lines))
        if out:
            _tell(f"This would {'replace' if out.exists() else 'be written to'} {out}")
    elif out.is_dir() or not os.access(out.absolute().parent, os.W_OK):
        raise BadInput(f"{out} can't be written: name a file in a folder that exists")
    else:
        with (
            out.open("wb")
            if out.exists() and not out.is_file()
            else exporting.atomically(out) as file
        ):
            file.writelines(map(str.encode, lines))
        _tell(f"Wrote {out}")


def _tell(message: str) -> None:
    click.echo(message, err=True)
