"""An analyzer that does to a worker what a bad decoder would, chosen by the photo's width."""

import ctypes
import os
import signal
import time
from pathlib import Path

from tagahead.facts import Facts

CRASHES, HANGS, WAITS = 301, 302, 303


class Trouble:
    def __init__(self, settings, pack):
        self.folder = Path(os.environ["TROUBLE_FOLDER"])

    def analyze(self, pixels, known):
        with (self.folder / f"began-{pixels.width}").open("a") as began:
            print(os.getpid(), file=began)
        if pixels.width == CRASHES:
            os.kill(os.getpid(), signal.SIGKILL)
        if pixels.width == HANGS:
            ctypes.PyDLL(None).sleep(600)  # In C, and with the interpreter's lock held.
        while pixels.width == WAITS and not (self.folder / "go").exists():
            time.sleep(0.02)
        return Facts()
