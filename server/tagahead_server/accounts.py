"""Tells whether a connection over loopback was made by the account that runs the server."""

import os
import subprocess
import sys
from collections.abc import Iterator
from ipaddress import ip_address
from pathlib import Path

_ESTABLISHED = "01"


def is_own(address: str, port: int, server_port: int) -> bool:
    """``address`` and ``port`` are the client's. False wherever the system can't say."""
    owners = _by_kernel if sys.platform == "linux" else _by_lsof
    try:
        return set(owners(address, port, server_port)) == {os.geteuid()}
    except OSError:
        return False


def _by_kernel(address: str, port: int, server_port: int) -> Iterator[int]:
    packed = ip_address(address).packed
    client = "".join(f"{word:08X}" for word in memoryview(packed).cast("I")) + f":{port:04X}"
    for line in Path("/proc/net", "tcp" if len(packed) == 4 else "tcp6").read_text().splitlines():
        _, near, far, state, _, _, _, owner, *_ = line.split()
        # A socket that is closing is listed as root's.
        if near == client and far.endswith(f":{server_port:04X}") and state == _ESTABLISHED:
            yield int(owner)


def _by_lsof(address: str, port: int, server_port: int) -> Iterator[int]:
    command = ["lsof", "-nP", f"-iTCP:{port}", "-sTCP:ESTABLISHED", "-Fun"]
    client, owner = f"n{f'[{address}]' if ':' in address else address}:{port}->", -1
    for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines():
        if line.startswith("u"):
            owner = int(line[1:])
        elif line.startswith(client) and line.endswith(f":{server_port}"):
            yield owner
