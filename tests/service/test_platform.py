import json
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
import requests

from tests.client import Client
from tests.live import PATIENCE, Server, until
from tests.service.pictures import picture

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def fits(shown, real):
    if shown == "…":
        return True
    if shown == ["…"]:
        return isinstance(real, list) and bool(real)
    if isinstance(shown, list):
        return len(shown) == len(real) and all(map(fits, shown, real))
    if isinstance(shown, dict):
        return shown.keys() == real.keys() and all(fits(shown[key], real[key]) for key in shown)
    return shown == real


def test_the_documented_conversation(client):
    transcript = re.search("```transcript\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1]
    photo, session, ack, since = client.upload(picture()), "", None, 0

    def is_pushed(event, shown):
        return any(name == event and fits(shown, real) for name, real in client.heard[since:])

    for line in transcript.splitlines():
        mark, event, text = re.fullmatch(r"([>=<]) (?:(\w+) )?(\{.*)", line).groups()
        shown = json.loads(text.replace("$PHOTO", photo).replace("$SESSION", session))
        if mark == ">":
            since = len(client.heard)
            ack = client.send(event, shown)
            session = ack.get("session", session)
        elif mark == "=":
            assert fits(shown, ack), (line, ack)
        else:
            until(partial(is_pushed, event, shown))
    assert session


def test_schemathesis_finds_nothing(common, client, tmp_path):
    url = f"{common.url}/api/v1/openapi.json"
    paths = requests.get(url).json()["paths"]
    assert {"/api/v1/suggest", "/api/v1/photos"} < paths.keys()
    assert any("library" in path for path in paths)
    command = [Path(sys.executable).with_name("schemathesis"), "run", url, "--url", common.url]
    command += ["--header", f"Authorization: Bearer {client.token}", "--checks", "all"]
    command += ["--max-examples", "10", "--seed", "1", "--phases", "coverage,fuzzing"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_python_example(common, client, tmp_path):
    (photo := tmp_path / "flower.jpg").write_bytes(picture())
    env = common.env | {"TAGAHEAD_URL": common.url, "TAGAHEAD_TOKEN": client.token}
    command = [sys.executable, EXAMPLES / "suggest.py", photo]
    assert "flower" in subprocess.check_output(command, env=env, text=True, timeout=PATIENCE)


def test_the_html_example(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site, sync_playwright() as playwright:
        Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        with Server(tmp_path / "home", args=["--workers", 0, "--allow-origin", origin]) as server:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto(f"{origin}/suggest.html")
            page.fill("#server", server.url)
            page.fill("#token", server.token)
            page.fill("#field", "beach, sunse")
            expect(page.locator("li").first).to_have_text("sunset", timeout=PATIENCE * 1000)
        site.shutdown()


@pytest.mark.parametrize("name", ["suggest.py", "suggest.html"])
def test_an_example_is_under_twenty_lines(name):
    assert len((EXAMPLES / name).read_text().splitlines()) < 20


def test_the_example_plugin_adds_its_tags(tmp_path, encoder_ready):
    install = ["uv", "pip", "install", "--python", sys.executable, "--target", tmp_path / "site"]
    subprocess.run([*install, EXAMPLES / "plugin"], check=True)
    env = {"PYTHONPATH": str(tmp_path / "site")}
    with Server(tmp_path / "home", env) as server, Client(server) as client:
        photo = client.upload(picture("china", (1200, 300), taken="2015:12:10 12:00:00"))
        client.outcome(session := client.open(photo=photo))
        found = client.call("suggest", session=session)["suggestions"]
        reasons = {each["tag"]: each["reasons"] for each in found}
        assert "wide panorama" in reasons
        assert "taken on that day" in reasons["Ada's birthday"]


def test_the_doctor_passes_sound_parts_and_names_a_broken_plugin(common, trouble):
    command = [sys.executable, "-m", "tagahead_server", "doctor"]
    done = subprocess.run(command, env=common.env | trouble, capture_output=True, text=True)
    verdicts = dict(reversed(found) for found in re.findall(r"^(\w+) +(\w+)", done.stdout, re.M))
    assert verdicts.pop("plugins") == "BROKEN"
    assert "trouble:missing" in done.stdout
    assert "YuNet" in done.stdout
    assert set(verdicts.values()) == {"ok"}, done.stdout
    assert done.returncode == 1


def test_a_newcomer_finds_the_page_a_sample_and_the_extension(common, client):
    assert "<title>" in requests.get(common.url).text
    sample = requests.get(f"{common.url}/api/v1/samples").json()[0]
    assert client.upload(requests.get(f"{common.url}/api/v1/samples/{sample}").content)
    folder = Path(common.cli("extension").stdout.strip())
    assert json.loads((folder / "manifest.json").read_text())["manifest_version"] == 3
