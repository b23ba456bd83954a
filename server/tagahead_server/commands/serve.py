"""``tagahead serve``"""

import gc
import os
import resource
import socket
from contextlib import suppress
from pathlib import Path

import click

from tagahead.errors import Unavailable
from tagahead_server.commands.options import pack_option, settings_with
from tagahead_worker.crew import Crew

PORT = 8240
OPEN_FILES = 10_000


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=PORT, show_default=True, help="0 picks one."
)
@pack_option
@click.option(
    "--workers",
    type=click.IntRange(0, 256),
    default=1,
    show_default=True,
    help="Workers to keep running; 0 leaves that to `tagahead worker`.",
)
@click.option(
    "--allow-host",
    multiple=True,
    envvar="TAGAHEAD_HOSTS",
    show_envvar=True,
    metavar="NAME",
    help="A name that the server goes by, such as tags.example.org.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    envvar="TAGAHEAD_ORIGINS",
    show_envvar=True,
    metavar="URL",
    help="A site whose pages may call the server with a token, such as https://cms.example.org.",
)
def command(
    host: str,
    port: int,
    pack: Path | None,
    workers: int,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
) -> None:
    """Start the server, a worker and their Redis. Ctrl-C stops them all."""
    settings = settings_with(pack)
    _allow_many_sockets()
    listener = _listen(host, port)
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
    # A ranking's products are too small to gain from threads, which would spin between them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with Crew(settings, workers):
        gc.disable()  # Loading makes no garbage to speak of; ``serve`` turns it on again.
        from tagahead_server.app import create_app, serve
        from tagahead_server.gate import Gate

        hosts = tuple(name.lower().partition(":")[0] for name in allow_host)
        origins = tuple(origin.lower().rstrip("/") for origin in allow_origin)
        app = create_app(settings, Gate(host.lower(), hosts, origins))
        serve(app, listener, lambda: click.echo(f"tagahead is at {address}"))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Unavailable(
            f"can't listen on {host} port {port}: {cause}. If tagahead is running already, use "
            "that one; else choose another --port or --host"
        ) from None


def _allow_many_sockets() -> None:
    """The usual soft limit, 256 or 1,024 open files, is less than a team's sockets."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
