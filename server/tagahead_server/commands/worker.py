"""``tagahead worker``"""

import signal
from contextlib import suppress
from pathlib import Path

import click

from tagahead_server.commands.options import pack_option, settings_with
from tagahead_worker.crew import Crew


@click.command()
@pack_option
def command(pack: Path | None) -> None:
    """Run one more worker on REDIS_URL, or else on this home's private Redis.

    It needs the server's database too. If it crashes, it is started again.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Crew(settings_with(pack), workers=1), suppress(KeyboardInterrupt):
        while True:
            signal.pause()
