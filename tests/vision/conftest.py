from importlib.util import find_spec
from pathlib import Path

import pytest

from tagahead.encoder.towers import ImageTower
from tagahead.settings import Settings


@pytest.fixture(scope="session")
def samples():
    """The folder of scikit-learn's china.jpg and flower.jpg."""
    return Path(find_spec("sklearn").origin).parent / "datasets" / "images"


@pytest.fixture(scope="session")
def camera_files(shared):
    return shared / "data" / "camera-files"


@pytest.fixture(scope="session")
def image_tower():
    return ImageTower(Settings.from_env())
