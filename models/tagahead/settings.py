"""Everything that the environment can set, as one typed object."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

DATA = Path(__file__).parent / "data"
STARTER_PACK = DATA / "starter"


@dataclass(frozen=True)
class Settings:
    home: Path
    redis_url: str | None = None
    database_url: str | None = None
    model_folder: Path | None = None
    face_model: Path | None = None
    pack: Path = STARTER_PACK

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> "Settings":
        def path(name: str) -> Path | None:
            return Path(env[name]).expanduser().absolute() if env.get(name) else None

        return cls(
            home=path("TAGAHEAD_HOME") or user_data_path("tagahead"),
            redis_url=env.get("REDIS_URL") or None,
            database_url=env.get("DATABASE_URL") or None,
            model_folder=path("TAGAHEAD_MODEL"),
            face_model=path("TAGAHEAD_FACE_MODEL"),
            pack=path("TAGAHEAD_PACK") or STARTER_PACK,
        )

    @property
    def cache(self) -> Path:
        """A folder for what can be made again; safe to delete while tagahead is stopped."""
        return self.home / "cache"
