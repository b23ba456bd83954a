"""A bare worker, as ``crew`` starts it. ``tagahead worker`` adds the supervision."""

import logging
import sys

from tagahead.errors import TagaheadError
from tagahead.settings import Settings
from tagahead_worker.broker import redis_url
from tagahead_worker.worker import work

logging.basicConfig(format="%(message)s")
for package in ("tagahead", "tagahead_worker"):
    logging.getLogger(package).setLevel(logging.INFO)
settings = Settings.from_env()
try:
    work(settings, redis_url(settings))
except TagaheadError as error:
    sys.exit(str(error))
