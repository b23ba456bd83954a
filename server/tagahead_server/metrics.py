"""Prometheus figures. They are totals over all users, and name no user, photo or tag."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "tagahead_request_seconds",
            "Time to handle a request.",
            ["request"],
            registry=registry,
            buckets=SECONDS,
        )
        self.failures = Counter(
            "tagahead_failures", "Requests that failed.", ["code"], registry=registry
        )
        self.rankings = Histogram(
            "tagahead_ranking_seconds", "Time to rank all tags.", registry=registry, buckets=SECONDS
        )
        self.sockets = Gauge("tagahead_sockets", "Open sockets.", registry=registry)
        self.sessions = Gauge("tagahead_sessions", "Sessions in memory.", registry=registry)
        self.users = Gauge("tagahead_users", "Users in memory.", registry=registry)
        self.queued = Gauge(
            "tagahead_queued_jobs", "Jobs in a queue.", ["queue"], registry=registry
        )
        self.pending = Gauge(
            "tagahead_pending_photos", "Photos that await analysis.", registry=registry
        )
        self.up = Gauge("tagahead_up", "Whether a part answers.", ["part"], registry=registry)
