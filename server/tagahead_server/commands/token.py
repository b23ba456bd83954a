"""``tagahead token``"""

from datetime import datetime

import click

from tagahead.settings import Settings
from tagahead.store import tokens
from tagahead.store.database import LOCAL_USER, Database


@click.group()
def command() -> None:
    """Create, list and revoke access tokens."""


@command.command()
@click.argument("user", default=LOCAL_USER)
def create(user: str) -> None:
    """Print a new token for USER, by default the local user. It is shown only this once."""
    click.echo(tokens.create(Database(Settings.from_env()), user))


@command.command("list")
@click.argument("user", required=False)
def list_(user: str | None) -> None:
    """Print each token's id, user and time of making."""
    for token in tokens.listed(Database(Settings.from_env()), user):
        made = datetime.fromtimestamp(token.created).isoformat(" ", "minutes")
        click.echo(f"{token.id}\t{token.user}\t{made}")


@command.command()
@click.argument("id")
def revoke(id: str) -> None:
    """End the token with this ID, or this very token, and close its sockets."""
    from tagahead_worker.broker import redis_url
    from tagahead_worker.queues import News, Queues

    settings = Settings.from_env()
    user = tokens.revoke(Database(settings), id)
    Queues(redis_url(settings)).tell(News(user))
    click.echo(f"revoked a token of {user}", err=True)
