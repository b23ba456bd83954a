"""Options that several commands share."""

from dataclasses import replace
from pathlib import Path

import click

from tagahead.settings import Settings

pack_option = click.option(
    "--pack",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder made by `tagahead train`.  [default: the starter pack]",
)
user_option = click.option("--user", help="Act as this user.  [default: the local user]")


def settings_with(pack: Path | None) -> Settings:
    settings = Settings.from_env()
    return replace(settings, pack=pack.absolute()) if pack else settings
