"""``tagahead search``"""

import json
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from pathlib import Path

import click

from tagahead.encoder.words import embed_words
from tagahead.errors import BadInput
from tagahead.formats import fields
from tagahead.formats.corpus import record_id
from tagahead.formats.records import located, read_records
from tagahead.library.catalogue import Catalogue
from tagahead.library.search import Finder, checked_text, facets_named
from tagahead.pack import Pack
from tagahead.space.search import Searcher
from tagahead.store import library
from tagahead.store.database import LOCAL_USER, Database
from tagahead_server.commands.options import pack_option, settings_with, user_option

LIMIT = 20
BATCH_LIMIT = 1000
_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--batch",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help='Read {"id", "text"} lines, or a CSV with those columns, and print {"id", "paths"} lines.',
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    help=f"How many photos.  [default: {LIMIT}; {BATCH_LIMIT} with --batch]",
)
@click.option(
    "--facet",
    help="Only photos that say something of this: what, where, when, activity, mood or look.",
)
@click.option("--tag", "tags", multiple=True, help="Only photos that have this tag.")
@click.option("--since", type=_DAY, help="Only photos taken on this day or later.")
@click.option("--until", type=_DAY, help="Only photos taken on this day or earlier.")
@click.option("--untagged", is_flag=True, help="Only photos without any tag.")
@click.option("--json", "as_json", is_flag=True, help='Print {"path", "score"} lines.')
@pack_option
@user_option
def command(
    text: tuple[str, ...],
    batch: Path | None,
    limit: int | None,
    facet: str | None,
    tags: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    untagged: bool,
    as_json: bool,
    pack: Path | None,
    user: str | None,
) -> None:
    """Find library photos by a word, several words or a phrase, best first.

    Photos are found by their pixels, and by their tags where they have any. How far the search
    can be trusted goes to standard error.
    """
    if bool(text) == bool(batch):
        raise click.UsageError("give either TEXT or --batch FILE")
    settings, catalogue = settings_with(pack), Catalogue(user or LOCAL_USER)
    facets = facets_named(facet) if facet else None
    where = library.Filter(tags, since, until and datetime.combine(until, time.max), untagged)
    faults: list[str] = []
    queries = list(_queries(batch, faults)) if batch else [("", checked_text(" ".join(text)))]
    with Database(settings).read() as db:
        catalogue.follow(db)
        _warn_of_gaps(library.states(db, catalogue.user))
        searcher = Searcher(Pack.load(settings.pack))
        searches = searcher.parse_all([text for _, text in queries], partial(embed_words, settings))
        if len(queries) > 10:
            catalogue.compress()
        finder = Finder(db, catalogue, where, facets)
        for (id, words), search in zip(queries, searches, strict=True):
            hits = finder.find(words, search, limit or (BATCH_LIMIT if batch else LIMIT))
            rows = library.rows(
                db, catalogue.user, [hit.id for hit in hits], "path", "name", "title"
            )
            paths = [row.path or row.name or row.title or row.id for row in rows]
            if batch:
                click.echo(json.dumps({"id": id, "paths": paths}))
                continue
            click.echo(search.note, err=True)
            for path, hit in zip(paths, hits, strict=True):
                line = json.dumps({"path": path, "score": round(hit.score, 4)})
                click.echo(line if as_json else f"{hit.score:6.3f}  {path}")
    if faults:
        raise click.ClickException("\n".join(faults))


def _queries(path: Path, faults: list[str]) -> Iterator[tuple[str | int, str]]:
    for line, record in read_records(path, "text", faults.append):
        try:
            yield record_id(record, line), checked_text(fields.text(record.get("text"), "text"))
        except BadInput as error:
            faults.append(located(path, line, str(error)))


def _warn_of_gaps(states: dict[str, int]) -> None:
    if not states:
        click.echo("The library is empty; add photos with `tagahead import`.", err=True)
    elif waiting := states["pending"] + states["copying"]:
        click.echo(f"Not yet analysed, so found only by their tags: {waiting:,} photos.", err=True)
