"""One conversation about one photo, as a server holds it in memory."""

import time
from dataclasses import dataclass, field, replace

from tagahead import context
from tagahead.facts import Facts
from tagahead.history import History
from tagahead.query import Query
from tagahead.store.photos import Photo
from tagahead.store.sessions import State
from tagahead.tags import unique
from tagahead_server.messages import Answer, Status, Suggest
from tagahead_server.rankings import Rankings
from tagahead_worker.queues import ModelState


@dataclass(eq=False)
class Session:
    """
    Attributes:
        photo: The row that takes the tags, once there is one.
        steering: The tags of the newest ``suggest`` that had any, until the stored ones change.
        asked: The newest ``suggest``, which pushes answer again.
        own_tags: Those of the library photo that this one is a copy of; None until looked up.
        basis: Replaced whenever the query changes.
        pushed: What the listeners got last, by event.
    """

    state: State
    photo: Photo | None
    steering: list[str] | None = None
    asked: Suggest = field(default_factory=Suggest)
    own_tags: list[str] | None = None
    basis: object = field(default_factory=object)
    listeners: set[str] = field(default_factory=set)
    pushed: dict[str, object] = field(default_factory=dict)
    used: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self.asked.limit = self.state.limit

    @property
    def tags(self) -> list[str]:
        for tags in (self.steering, self.state.tags):
            if tags is not None:
                return tags
        return self.photo.tags if self.photo else []

    def changed(self) -> None:
        self.basis = object()

    def take(self, state: State, photo: Photo | None) -> None:
        """Takes in what the database holds now."""
        if state.tags != self.state.tags:
            self.steering = None
        if state.photo != self.state.photo:
            self.own_tags = None
        elif photo and self.photo and photo.state == "pending":
            photo.facts = self.photo.facts  # The worker's news is ahead of the database.
        self.state, self.photo = state, photo
        self.changed()

    def hear(self, asked: Suggest) -> None:
        if asked.tags is not None and asked.tags != self.tags:
            self.steering = asked.tags
            self.changed()
        self.asked = asked

    def facts(self) -> Facts:
        facts, page = self.photo.facts if self.photo else Facts(), self.state
        located = facts if facts.lat is not None else page
        return replace(
            facts,
            taken=facts.taken or page.taken,
            lat=located.lat,
            lon=located.lon,
            keywords=unique([*(self.own_tags or ()), *facts.keywords]),
        )

    def query(self) -> Query:
        texts = self.state.title, self.state.description
        if self.photo and not any(texts):
            texts = self.photo.title, self.photo.description
        return Query(
            tags=unique(self.tags),
            facts=self.facts(),
            text="\n".join(filter(None, texts)),
            entry=self.state.entry,
            dismissed=self.state.dismissed,
        )

    def answer(self, rankings: Rankings, history: History) -> Answer:
        kept = rankings.get(self.state.id, self.basis, history, self.query)
        return kept.answer(self.asked, self.state.id)

    def status(self, history: History, model: ModelState) -> Status:
        facts = self.facts()
        status = Status(self.state.id, "ready", context.notes(facts), self.state.remark)
        status.last_tags = history.last_tags(self.state.entry)
        if not (self.photo and self.photo.library):
            status.own_tags = facts.keywords
        if self.photo and self.photo.state == "failed":
            status.state, status.message = "failed", self.photo.error
        elif model.state != "ready" and facts.embedding is None:
            status.state, status.progress, status.message = (
                model.state,
                model.progress,
                model.message,
            )
        elif self.photo and self.photo.state in ("pending", "copying"):
            status.state = "analysing"
        return status
