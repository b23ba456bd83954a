"""The ``tagahead`` command. A subcommand's module loads only when it is called."""

import gc
import logging
from importlib import import_module
from typing import Any

import click

from tagahead.errors import TagaheadError

COMMANDS = {
    "serve": "Start the server, a worker and their Redis.",
    "extension": "Print the folder of the built browser extension.",
    "suggest": "Suggest tags without a server.",
    "analyze": "Print what a photo's file and pixels say.",
    "import": "Add photos and their tags to the library.",
    "search": "Find library photos by words.",
    "export": "Write the library's tags out.",
    "forget": "Delete all that is stored about a user.",
    "train": "Build a pack from tagged photos.",
    "evaluate": "Run both papers' experiments and write a report.",
    "token": "Create, list and revoke access tokens.",
    "worker": "Run one more worker on REDIS_URL.",
    "doctor": "Check each part and say how to mend it.",
}


class Commands(click.Group):
    """Each command is ``command`` in the module of its name under ``commands``."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        return import_module(f"tagahead_server.commands.{module}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (TagaheadError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tagahead")
def main() -> None:
    """Tag suggestions as you type, on any photo site, from your own machine."""
    # A command holds many small objects and frees few, so frequent collections only cost time.
    gc.set_threshold(100_000)
    logging.basicConfig(format="%(message)s")
    for package in ("tagahead", "tagahead_server", "tagahead_worker"):
        logging.getLogger(package).setLevel(logging.INFO)
