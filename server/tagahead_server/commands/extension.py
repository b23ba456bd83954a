"""``tagahead extension``"""

import click

from tagahead_server import built


@click.command()
@click.option("--firefox", is_flag=True, help="The build for Firefox, not the one for Chromium.")
def command(firefox: bool) -> None:
    """Print the folder of the built browser extension."""
    click.echo(built.folder("firefox" if firefox else "chromium"))
