"""A bare worker, as ``crew`` starts it. ``tagahead worker`` adds the supervision."""

import logging

from tagahead.settings import Settings
from tagahead_worker.broker import redis_url
from tagahead_worker.worker import work

logging.basicConfig(format="%(message)s")
for package in ("tagahead", "tagahead_worker"):
    logging.getLogger(package).setLevel(logging.INFO)
settings = Settings.from_env()
work(settings, redis_url(settings))
