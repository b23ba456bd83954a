"""``tagahead doctor``"""

from pathlib import Path

import click

from tagahead.errors import TagaheadError
from tagahead_server.commands.options import pack_option, settings_with


@click.command()
@pack_option
def command(pack: Path | None) -> None:
    """Check each part and say how to mend it. The exit status is 1 if any is broken."""
    from tagahead_server.checkup import CHECKS

    settings, sound = settings_with(pack), True
    for check in CHECKS:
        try:
            click.echo(f"ok      {check.part:<10} {check.run(settings)}")
        except (TagaheadError, OSError) as error:
            click.echo(f"BROKEN  {check.part:<10} {error}\n{'':19}{check.remedy}")
            sound = False
    raise click.exceptions.Exit(0 if sound else 1)
