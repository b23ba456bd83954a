"""What one user may ask of one server. Each limit is set well above real use."""

import time
from dataclasses import dataclass, field

from tagahead.errors import RateLimited

MESSAGE_BYTES = 2 * 1024 * 1024
SOCKET_FRAME_BYTES = 4 * MESSAGE_BYTES
SOCKETS = 2000
SESSIONS_IN_MEMORY = 2000
WAITING_KEYS = 500
WAITING_CHANGES = 2000
WAITING_UPLOADS = 500
HTTP_AT_ONCE = 6
SILENT_SECONDS = 120


@dataclass
class Rate:
    """A token bucket: ``per_second`` in the long run, and up to ``burst`` at once."""

    what: str
    per_second: int
    burst: int
    _used: float = 0
    _time: float = 0

    def spend(self) -> None:
        now = time.monotonic()
        self._used = max(self._used - (now - self._time) * self.per_second, 0)
        self._time = now
        if self._used + 1 > self.burst:
            raise RateLimited(f"too many {self.what}; the limit is {self.per_second} a second")
        self._used += 1


@dataclass
class Rates:
    requests: Rate = field(default_factory=lambda: Rate("requests", 5000, 20_000))
    changes: Rate = field(default_factory=lambda: Rate("changes", 100, 3000))
    uploads: Rate = field(default_factory=lambda: Rate("uploads", 20, 500))
