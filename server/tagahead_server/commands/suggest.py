import logging
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from tagahead import limits, tags
from tagahead.batch import Batch
from tagahead.errors import BadInput
from tagahead.facts import Facts
from tagahead.formats.corpus import read_rows
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.progress import progress
from tagahead.query import Query, Suggestion
from tagahead.ranking.ranker import Method, Ranker
from tagahead.settings import Settings
from tagahead_server.commands.options import pack_option, settings_with, user_option

if TYPE_CHECKING:
    from tagahead.analyzers.pipeline import Pipeline

log = logging.getLogger(__name__)


@click.command()
@click.argument("photos", nargs=-1, type=click.Path(path_type=Path))
@click.option("--tags", "given", multiple=True, help="The tags so far, with commas between.")
@click.option("--prefix", default="", help="The letters typed of the next tag.")
@click.option("--title", default="", help="The photo's title or description.")
@click.option("--limit", type=click.IntRange(1, limits.SUGGESTIONS), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="One line of JSON a photo.")
@click.option(
    "--batch",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help='Answer a file of queries with {"id", "tags"} lines.',
)
@click.option("--method", type=click.Choice(["default", "paper"]), default="default")
@click.option("--without", multiple=True, metavar="SIGNAL", help="Leave a signal out.")
@pack_option
@user_option
def command(
    photos: tuple[Path, ...],
    given: tuple[str, ...],
    prefix: str,
    title: str,
    limit: int,
    as_json: bool,
    batch: Path | None,
    method: Method,
    without: tuple[str, ...],
    pack: Path | None,
    user: str | None,
) -> None:
    """Suggest tags for photos, or for tags alone, as the server would.

    A photo that can't be read is reported and the rest go on; the exit status is then 1.
    """
    if batch and (photos or given or prefix or title or user):
        raise click.UsageError("with --batch, photos, tags, prefixes and owners come from its rows")
    settings = settings_with(pack)
    ranker = Ranker(Pack.load(settings.pack), method, without)
    problems: list[str] = []

    def report(problem: str) -> None:
        problems.append(problem)
        log.warning(problem)

    @cache
    def pipeline() -> "Pipeline":
        from tagahead.analyzers.pipeline import Pipeline

        return Pipeline(settings, ranker.pack)

    def analyze(path: Path) -> Facts | None:
        try:
            return pipeline().analyze(path)
        except BadInput as error:
            report(f"{path}: {error}")
            return None

    if batch:
        answers = Batch(ranker, lambda path: analyze(path) or Facts())
        for row in progress(read_rows(batch, report), "suggesting", "queries"):
            found = [suggestion.tag for suggestion in answers.answer(row, limit)]
            click.echo(msgspec.json.encode({"id": row.id, "tags": found}))
    else:
        so_far = [tags.checked(tag) for text in given for tag in text.split(",") if tag.strip()]
        history = _history(settings, user, pixels=bool(photos))
        for photo in photos or [None]:
            if facts := analyze(photo) if photo else Facts():
                ranking = ranker.rank(Query(so_far, facts, title), history)
                _show(photo, ranking.top(tags.spelling(prefix), limit), as_json)
    if problems:
        raise click.exceptions.Exit(1)


def _history(settings: Settings, user: str | None, pixels: bool) -> History:
    from tagahead.store.database import LOCAL_USER, Database
    from tagahead.store.histories import load_history

    return load_history(Database(settings), user or LOCAL_USER, pixels)


def _show(photo: Path | None, suggestions: list[Suggestion], as_json: bool) -> None:
    name = click.format_filename(photo) if photo else None
    if as_json:
        click.echo(
            msgspec.json.encode(({"path": name} if name else {}) | {"suggestions": suggestions})
        )
        return
    if name:
        click.secho(name, bold=True)
    width = max((len(each.tag) for each in suggestions), default=0)
    for each in suggestions:
        chance = f"{each.score:.0%}" if each.score > 0.005 else "<1%"
        click.echo(f"{each.tag:{width}}  {chance:>4}  {each.facet:8}  {'; '.join(each.reasons)}")
