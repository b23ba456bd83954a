"""Files from the Hugging Face hub, pinned by revision and checked by their SHA-256."""

import hashlib
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from tagahead.errors import Unavailable


def assets() -> Path:
    """Our folder in the hub's cache, which all of this person's tagahead homes share."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or caches / "huggingface")
    return home.expanduser() / "assets" / "tagahead"


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    name: str
    size: int
    sha256: str

    @property
    def path(self) -> Path:
        """Where it is downloaded to."""
        return assets() / "downloads" / self.sha256[:12] / self.name

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def fetch(
        self, on_bytes: Callable[[int], None] = lambda _: None, patience: float | None = None
    ) -> Path:
        """A sound copy: ours, one that another program downloaded, or else a new one.

        The caller holds a lock against other processes.

        Args:
            on_bytes: Hears the size so far.
            patience: Seconds to wait for the hub's first answer; the hub client's own by default.
        """
        if self.matches(self.path):
            return self.path
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        if isinstance(cached, str) and self.matches(Path(cached)):
            return Path(cached)
        partial = self.path.with_suffix(".partial")
        if partial.exists() and partial.stat().st_size > self.size:
            partial.unlink()
        self._download(partial, on_bytes, patience)
        if not self.matches(partial):
            partial.unlink()
            raise Unavailable(f"{self.name} from {self.repository} arrived damaged; try again")
        return partial.replace(self.path)

    def _download(
        self, partial: Path, on_bytes: Callable[[int], None], patience: float | None
    ) -> None:
        """Continues ``partial``. ``hf_hub_download`` would start over after a restart."""
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
        from huggingface_hub.file_download import http_get
        from huggingface_hub.utils import build_hf_headers
        from tqdm import tqdm

        class Reporting(io.BufferedWriter):
            def write(self, data: Any) -> int:
                written = super().write(data)
                on_bytes(self.tell())
                return written

        partial.parent.mkdir(parents=True, exist_ok=True)
        url = hf_hub_url(self.repository, self.name, revision=self.revision)
        try:
            # This fails at once when offline, where the download itself would try for a while.
            get_hf_file_metadata(url, timeout=patience or constants.HF_HUB_ETAG_TIMEOUT)
            with Reporting(io.FileIO(partial, "a")) as file:
                http_get(
                    url,
                    cast(BinaryIO, file),
                    resume_size=file.tell(),
                    expected_size=self.size,
                    headers=build_hf_headers(library_name="tagahead"),
                    tqdm_class=cast(Any, lambda **_: tqdm(disable=True)),
                )
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            cause = (
                str(error).strip().partition("\n")[0].removesuffix(": None.")
                or type(error).__name__
            )
            raise Unavailable(
                f"can't download {self.name} from {self.repository}: {cause}"
            ) from error
