"""Where the build puts the web page and the extensions."""

from pathlib import Path

from tagahead.errors import NotFound

BUILT = Path(__file__).parent / "built"


def folder(name: str) -> Path:
    """``page``, ``chromium`` or ``firefox``."""
    if not (BUILT / name).is_dir():
        raise NotFound(
            f"{BUILT / name} is missing; in a checkout, `uv sync --reinstall-package tagahead` "
            "builds it"
        )
    return BUILT / name
