import gzip
import json
import re
import zipfile

import pytest

from tagahead_server import built
from tests.browser import tools


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_the_store_zip_asks_for_no_site_at_install(browser):
    with zipfile.ZipFile(built.folder("page") / f"tagahead-{browser}.zip") as packed:
        manifest = json.loads(packed.read("manifest.json"))
        licences = packed.read("LICENSES.txt").decode()
    assert manifest["permissions"] == ["activeTab", "scripting", "storage"]
    open_doors = {"host_permissions", "content_scripts", "externally_connectable"}
    assert not {*open_doors, "web_accessible_resources"} & set(manifest)
    assert "socket.io-client" in licences


def test_the_content_script_is_small_and_polls_nothing():
    script = (built.folder("chromium") / "content.js").read_bytes()
    assert len(gzip.compress(script)) < 50_000
    assert not re.search(rb"setInterval|innerHTML|WebSocket|Authorization", script)


def test_web_ext_lint_passes(npm_tools):
    web_ext = tools.MODULES / "web-ext" / "bin" / "web-ext.js"
    done = tools.run_node(web_ext, "lint", "--output=json", "-s", built.folder("firefox"))
    report = json.loads(done.stdout)
    assert (done.returncode, report["errors"]) == (0, [])
    # The Socket.IO client's last resort for finding the global object, which no browser reaches.
    warnings = [(warning["file"], warning["code"]) for warning in report["warnings"]]
    assert warnings == [("background.js", "DANGEROUS_EVAL")]
