"""The checks of ``tagahead doctor``. Each says what it found, or raises with what is wrong."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO

import rq
from PIL import Image

from tagahead import plugins
from tagahead.analyzers import yunet
from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder import model
from tagahead.encoder.words import embed_words
from tagahead.errors import Unavailable, Unreadable
from tagahead.pack import Pack
from tagahead.settings import Settings
from tagahead.store import photos
from tagahead.store.database import Database
from tagahead_server import built
from tagahead_worker import broker
from tagahead_worker.queues import Queues

LEAST_FREE_BYTES = 200 * 2**20


@dataclass(frozen=True)
class Check:
    part: str
    run: Callable[[Settings], str]
    remedy: str


def home(settings: Settings) -> str:
    settings.home.mkdir(0o700, parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=settings.home).close()
    if (free := shutil.disk_usage(settings.home).free) < LEAST_FREE_BYTES:
        raise Unavailable(f"{settings.home} has only {free >> 20} MiB free")
    return f"{settings.home}, {free / 2**30:.1f} GiB free"


def database(settings: Settings) -> str:
    with closing(Database(settings)) as opened:
        if opened.is_sqlite:
            with opened.read() as db:
                if (verdict := db.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                    raise Unreadable(f"{opened} is damaged: {verdict}")
        with opened.write():
            return f"{opened}, {photos.count_pending(opened)} photos await analysis"


def pack(settings: Settings) -> str:
    loaded = Pack.load(settings.pack)
    for name in loaded.names:
        loaded.part(name)
    return f"{settings.pack}, {len(loaded.vocabulary):,} tags"


def encoder(settings: Settings) -> str:
    if not settings.model_folder and not model.is_ready(settings):
        return f"not here yet; `tagahead serve` downloads it ({model.CHECKPOINT.size / 1e9:.1f} GB)"
    pipeline = Pipeline(settings)
    pipeline.warm()
    Image.linear_gradient("L").save(photo := BytesIO(), "JPEG")
    pipeline.analyze(photo.getvalue())
    embed_words(settings, ["photo"])
    faces = "with YuNet" if yunet.locate(settings) else "without YuNet, whose file isn't here"
    return f"{model.NAME} analysed a test picture; faces are counted {faces}"


def queue(settings: Settings) -> str:
    queues = Queues(broker.redis_url(settings))
    try:
        queues.wait(0)
    except Unavailable:
        if settings.redis_url:
            raise
        return f"not running; `tagahead serve` starts {broker.program()}"
    if (state := queues.model()).state != "ready":
        return f"Redis answers; a worker says: {state.message}"
    if not (workers := rq.Worker.count(queues.redis)):
        raise Unavailable("Redis answers, but no worker is running")
    return f"Redis answers; workers: {workers}, jobs waiting: {sum(map(len, queues.all))}"


def installed_plugins(settings: Settings) -> str:
    broken: list[str] = []
    loaded = Pack.load(settings.pack)
    analyzers = plugins.load("analyzers", lambda kind: kind(settings, loaded), broken.append)
    signals = plugins.load("signals", lambda kind: kind(loaded), broken.append)
    if broken:
        raise Unreadable("; ".join(broken))
    return f"analyzers: {', '.join(analyzers)}; signals: {', '.join(signals)}"


def front_end(_settings: Settings) -> str:
    built.folder("page")
    return str(built.folder("chromium"))


CHECKS = [
    Check("home", home, "Make room, or point TAGAHEAD_HOME at a folder that you can write to."),
    Check(
        "database",
        database,
        "If it is away, start it and check DATABASE_URL. If it is damaged, restore a backup.",
    ),
    Check("pack", pack, "Train it again, or reinstall tagahead to get the starter pack back."),
    Check("model", encoder, "Go online, or set TAGAHEAD_MODEL and TAGAHEAD_FACE_MODEL aright."),
    Check("queue", queue, "Start Redis and `tagahead worker`, or unset REDIS_URL."),
    Check("plugins", installed_plugins, "Mend the pack first; upgrade or uninstall a plugin."),
    Check("extension", front_end, "Reinstall tagahead."),
]
