"""A web server for the pages in pages/, standing in for other people's sites."""

import mimetypes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path
from threading import Thread
from typing import Self
from urllib.parse import urlsplit

from tests.browser import tools

PHOTOS = Path(str(distribution("scikit-learn").locate_file("sklearn/datasets/images")))
FOLDERS = {"photos": PHOTOS, "npm": tools.MODULES, "pages": tools.HERE / "pages"}


class Website(ThreadingHTTPServer):
    """
    Attributes:
        extra: More files, by path.
        requested: The path of each request so far.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.extra: dict[str, bytes] = {}
        self.requested: list[str] = []

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def read(self, url: str) -> tuple[bytes | None, str]:
        """The body and its type."""
        path = urlsplit(url).path
        kind = mimetypes.guess_type(path)[0] or "text/html"
        _, folder, name = [*path.split("/", 2), ""][:3]
        if folder in FOLDERS and (file := FOLDERS[folder] / name).is_file():
            return file.read_bytes(), f"{kind}; charset=utf-8"
        return self.extra.get(path), f"{kind}; charset=utf-8"


class _Handler(BaseHTTPRequestHandler):
    server: Website

    def do_GET(self) -> None:
        self.server.requested.append(self.path)
        body, kind = self.server.read(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, format: str, *args: object) -> None:
        pass
