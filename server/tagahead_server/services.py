"""The parts that one server process shares among all its users."""

from functools import cached_property

from tagahead.library.catalogue import Catalogues
from tagahead.pack import Pack
from tagahead.ranking.ranker import Ranker
from tagahead.settings import Settings
from tagahead.space.search import Searcher
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead_server.feeder import Feeder
from tagahead_server.metrics import Metrics
from tagahead_server.rankings import Rankings
from tagahead_worker.broker import redis_url
from tagahead_worker.queues import Queues


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.pack = Pack.load(settings.pack)
        self.database = Database(settings)
        self.blobs = open_blobs(self.database)
        self.queues = Queues(redis_url(settings))
        self.embed_words = self.queues.embed_words
        self.library = Catalogues(self.database)
        self.metrics = Metrics()
        self.feeder = Feeder(self.database, self.queues, self.metrics)
        self.ranker = Ranker(self.pack)
        self.ranker.warm()
        self.rankings = Rankings(self.ranker, self.metrics)

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self.pack)
