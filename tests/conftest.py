import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from tagahead.settings import Settings

pytest_plugins = ["tests.live"]

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100)
hypothesis_settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would skip")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's own database, Redis or pack."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("REDIS_URL", "DATABASE_URL", "TAGAHEAD_PACK", "TAGAHEAD_FACE_MODEL"):
            patch.delenv(name, raising=False)
        patch.setenv("TAGAHEAD_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """An empty home of the test's own, which commands that it starts inherit."""
    monkeypatch.setenv("TAGAHEAD_HOME", str(tmp_path / "home"))
    return Settings.from_env(os.environ)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the data sets in ../shared")
    return SHARED
