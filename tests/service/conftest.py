from contextlib import closing
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest

from tagahead.store.database import Database
from tests.client import Client
from tests.live import Server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, settings):
    if request.param == "postgresql":
        settings = replace(
            settings, database_url=request.getfixturevalue("postgres").new_database()
        )
    with closing(Database(settings)) as opened:
        yield opened


@pytest.fixture(scope="session")
def common(tmp_path_factory, encoder_ready):
    """One server for the tests that leave it whole. Each has users of its own."""
    with Server(tmp_path_factory.mktemp("common") / "home") as running:
        yield running


@pytest.fixture
def client(common):
    with Client(common, common.token_for(uuid4().hex)) as connected:
        yield connected


@pytest.fixture
def stranger(common):
    with Client(common, common.token_for(uuid4().hex)) as connected:
        yield connected


@pytest.fixture
def trouble(tmp_path):
    """The environment in which workers find the plugin in ``trouble``."""
    return {"PYTHONPATH": str(Path(__file__).parent / "trouble"), "TROUBLE_FOLDER": str(tmp_path)}
