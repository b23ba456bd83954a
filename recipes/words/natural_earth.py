"""Natural Earth's 1:10m maps, which are in the public domain."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapefile
import shapely

from tagahead.errors import NotFound


def features(name: str) -> Iterator[tuple[dict[str, Any], shapely.Geometry]]:
    """The fields, with lower-case names, and the shape in degrees of each feature of one map."""
    folder = os.environ.get("NATURAL_EARTH")
    path = next(Path(folder).rglob(f"ne_10m_{name}.shp"), None) if folder else None
    if path is None:
        raise NotFound(
            f"ne_10m_{name}.shp is needed: set NATURAL_EARTH to a folder made by "
            "`micromamba create -p FOLDER -c conda-forge --no-deps cartopy_offlinedata`"
        )
    with shapefile.Reader(path) as reader:
        for item in reader.iterShapeRecords():
            if item.shape.points:
                fields = {key.lower(): value for key, value in item.record.as_dict().items()}
                yield fields, shapely.make_valid(shapely.geometry.shape(item.shape))
