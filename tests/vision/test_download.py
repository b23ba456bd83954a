"""The real hub client, against a small hub on this machine."""

import hashlib
import os
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from tagahead.analyzers import yunet
from tagahead.encoder import model
from tagahead.encoder.hub import HubFile
from tagahead.errors import Unavailable, Unreadable

CONTENT = bytes(range(256)) * 64
FILE = HubFile("some/model", "0" * 40, "w.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.command, self.headers["Range"]))
        start = int((self.headers["Range"] or "0").strip("bytes=-"))
        self.send_response(self.server.refusal or (206 if start else 200))
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.end_headers()
        return start

    def do_GET(self):
        self.wfile.write(self.server.content[self.do_HEAD() :])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.refusal, server.content = [], None, CONTENT
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/file"
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    for name in ("HF_HUB_OFFLINE", "TAGAHEAD_MODEL"):
        monkeypatch.delenv(name, raising=False)
    yield server
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_once_with_progress(hub):
    sizes = []
    assert FILE.fetch(sizes.append).read_bytes() == CONTENT
    assert sizes[-1] == len(CONTENT)
    FILE.fetch()
    assert hub.asked.count(("GET", None)) == 1


def test_a_cut_download_goes_on_where_it_stopped(hub, monkeypatch):
    def cut(size):
        if size >= 5000:
            raise KeyboardInterrupt

    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
    with pytest.raises(KeyboardInterrupt):
        FILE.fetch(cut)
    assert FILE.fetch().read_bytes() == CONTENT
    assert hub.asked[-1] == ("GET", "bytes=5000-")


def test_damage_on_the_way_or_on_disk_is_not_kept(hub):
    hub.content = CONTENT[::-1]
    with pytest.raises(Unavailable, match="arrived damaged"):
        FILE.fetch()
    hub.content = CONTENT
    FILE.fetch().write_bytes(CONTENT[::-1])
    assert FILE.fetch().read_bytes() == CONTENT


def test_offline_the_error_says_what_to_do(hub, settings, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(Unavailable, match=r"can't download.*TAGAHEAD_MODEL"):
        model.prepare(settings, print)
    assert not model.is_ready(settings)


def test_a_model_folder_must_hold_the_right_files(hub, settings, tmp_path):
    settings = replace(settings, model_folder=tmp_path)
    with pytest.raises(Unavailable, match=r"has no tokenizer\.model"):
        model.prepare(settings, print)
    (tmp_path / "tokenizer.model").write_bytes(CONTENT)
    with pytest.raises(Unreadable, match=r"tokenizer\.model is damaged"):
        model.prepare(settings, print)
    assert yunet.locate(settings) is None
    assert not hub.asked


def test_a_hub_that_refuses_the_detector_is_left_alone_for_a_week(hub, settings, monkeypatch):
    monkeypatch.setattr(yunet, "FILE", FILE)
    hub.refusal = 404
    assert yunet.locate(settings) is None
    hub.refusal = None
    assert yunet.locate(settings) is None
    assert len(hub.asked) == 1
    os.utime(FILE.path.with_suffix(".refused"), (0, 0))
    assert yunet.locate(settings).read_bytes() == CONTENT
