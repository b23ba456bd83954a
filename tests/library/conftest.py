import pytest

from tests.library.making import Library


@pytest.fixture
def library(settings, tmp_path):
    made = Library(settings, tmp_path / "photos")
    yield made
    made.database.close()
