"""One analyzer and one signal. Install this beside tagahead, and restart the server."""

from PIL import Image

from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.settings import Settings
from tagahead.signals.base import Ask, Evidence, Signal

BIRTHDAYS = {(12, 10): "Ada's birthday", (6, 23): "Alan's birthday"}


class Panorama:
    """An analyzer: it runs in a worker, once a photo, and sees the pixels."""

    def __init__(self, settings: Settings, pack: Pack | None) -> None:
        pass

    def analyze(self, pixels: Image.Image, known: Facts) -> Facts:
        is_wide = pixels.width >= 3 * pixels.height
        return Facts(found={"wide panorama": 0.9} if is_wide else {})


class Birthdays(Signal):
    """A signal: it runs in the server whenever the query changes, and sees all that is known."""

    def evidence(self, ask: Ask) -> Evidence | None:
        taken = ask.facts.taken
        if taken is None or (tag := BIRTHDAYS.get((taken.month, taken.day))) is None:
            return None
        return Evidence.stated(ask, {tag: (0.8, "taken on that day")})
