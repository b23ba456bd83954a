"""``tagahead forget``"""

import click

from tagahead.library import forgetting
from tagahead.settings import Settings
from tagahead.store.database import LOCAL_USER, Database
from tagahead_server.commands.options import user_option


@click.command()
@click.option("--yes", is_flag=True, help="Don't ask first.")
@user_option
def command(yes: bool, user: str | None) -> None:
    """Delete all that is stored about a user: tags, library, previews, sessions and tokens.

    The photos on your disk and their sidecars stay. `tagahead export --format jsonl` saves the
    tags first.
    """
    settings, user = Settings.from_env(), user or LOCAL_USER
    database = Database(settings)
    count = forgetting.count_photos(database, user)
    if not yes:
        question = f"Delete all about the user {user} (photos: {count:,})? It can't be undone"
        click.confirm(question, abort=True, err=True)
    forgetting.forget(settings, database, user)
    click.echo(f"Forgot {user}.", err=True)
