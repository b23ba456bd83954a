from contextlib import closing

import numpy as np
import pytest

from tagahead.encoder.words import embed_words
from tagahead.errors import Unavailable
from tagahead.store import photos
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database
from tagahead_worker import backlog, broker
from tagahead_worker.queues import Lease, ModelState, Queues
from tests.live import until
from tests.service.pictures import picture


def test_each_waiting_photo_is_queued_once_and_again_after_a_wipe(settings, redis_server):
    queues = Queues(redis_server.url)
    with closing(Database(settings)) as database:
        blobs = open_blobs(database)
        live, held = (photos.add_upload(database, blobs, "ada", picture()) for _ in range(2))
        kept = photos.add_upload(database, blobs, "ada", picture(), library=True)

        def queued():
            assert backlog.feed(database, queues)
            return [[id for job in queue.jobs for id in job.args[1]] for queue in queues.all]

        lease = Lease(queues.redis, [held])
        assert (lease.held, lease.begin(held)) == ([held], 1)
        (rival := Lease(queues.redis, [held, "free"])).end(done=True)
        assert rival.held == ["free"]
        assert queued() == queued() == [[live], [], [kept]]
        backlog.hurry(queues, {kept: "ada"})
        assert queued() == [[live, kept], [], [kept]]

        lease.end(done=True)
        queues.redis.flushall()
        assert queued() == [[live, held], [], [kept]]


def test_a_worker_embeds_words_for_the_server(common, settings):
    words = ["a red bicycle", "雪"]
    found = Queues(broker.redis_url(common.settings)).embed_words(words)
    assert np.allclose(found, embed_words(settings, words), atol=0.01)


def test_words_are_refused_at_once_without_the_model(redis_server):
    queues = Queues(redis_server.url)
    queues.report_model(ModelState("offline", message="no network"))
    with pytest.raises(Unavailable, match="no network"):
        queues.embed_words(["word"])


def test_a_worker_runs_no_function_but_its_jobs(common, tmp_path):
    queues = Queues(broker.redis_url(common.settings))
    job = queues.live.enqueue_call("os.mkdir", [str(tmp_path / "made")])
    until(lambda: job.get_status() in ("failed", "finished"))
    assert not (tmp_path / "made").exists()
