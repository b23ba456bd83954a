"""The routes about a user's tags: for a group of photos, and across the whole library."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta

from tagahead import tags
from tagahead.library.groups import Group
from tagahead.query import Query
from tagahead.ranking.ranking import Ranking
from tagahead.store import library, library_actions
from tagahead.store.library_actions import Action
from tagahead.words.facets import Facet, classify
from tagahead_server.library_messages import (
    Day,
    Done,
    GroupChange,
    GroupQuestion,
    OwnTag,
    Period,
    Savings,
    TagChange,
    Undo,
)
from tagahead_server.messages import Answer
from tagahead_server.routes import Call, Routes
from tagahead_server.threads import offload

routes = Routes()


@routes.post("/library/group/suggest")
def suggest_for_group(call: Call, body: GroupQuestion) -> Answer:
    """Tags for several photos at once. A score is the share of them that the tag should fit."""

    def load() -> Group:
        with call.services.database.read() as db:
            return Group.load(db, call.user, body.photos)

    def rank(query: Query) -> Ranking:
        key, asked = ("group", call.user, query.entry), (query.tags, query.facts.embedding is None)
        return call.services.rankings.get(key, asked, history, lambda: query).ranking

    group, history = offload(load), call.history()
    suggestions, lacking = group.suggest(rank, tags.unique(body.tags), body.prefix, body.limit)
    return Answer(suggestions, prefix=body.prefix, lacking=lacking)


@routes.post("/library/group")
def change_group(call: Call, body: GroupChange) -> Done:
    """Adds tags to many photos, or takes them off, in one action."""
    added, removed = (tags.unique(map(tags.checked, some)) for some in (body.add, body.remove))

    def change(action: Action) -> None:
        action.remove(body.photos, removed)
        action.add(body.photos, added, body.typed)

    return _act(call, change)


@routes.post("/library/tags")
def change_tag(call: Call, body: TagChange) -> Done:
    """Renames, merges, aliases, blocks or forgets a tag. Renaming to a tag in use merges."""
    tag, to = tags.checked(body.tag), None if body.to is None else tags.checked(body.to)
    changes: dict[str, Callable[[Action], None]] = {
        "rename": lambda action: action.rename(tag, to or tag),
        "alias": lambda action: action.alias(tag, to),
        "block": lambda action: action.block(tag, True),
        "unblock": lambda action: action.block(tag, False),
        "forget": lambda action: action.forget(tag),
    }
    return _act(call, changes[body.do])


@routes.post("/library/undo")
def undo_action(call: Call, body: Undo) -> Done:
    """Takes back one of the user's last twenty actions, and nothing else."""

    def undo() -> Done:
        with call.services.database.change(call.user) as change:
            return Done(body.action, library_actions.undo(change, tags.spelling(body.action)))

    return offload(undo)


@routes.get("/library/tags")
def list_tags(call: Call) -> list[OwnTag]:
    """The user's tags, the most used first, with the words that they blocked or made aliases."""

    def read() -> list[OwnTag]:
        with call.services.database.read() as db:
            uses = sorted(library.uses(db, call.user).items(), key=lambda u: (-u[1].photos, u[0]))
        facets = classify([use.tag for _, use in uses])
        return [
            OwnTag(
                use.tag,
                (Facet[use.facet] if use.facet else facet).group,
                *(use.photos, use.shown, use.blocked, use.alias_of),
            )
            for (_, use), facet in zip(uses, facets, strict=True)
        ]

    found, history = offload(read), call.history()
    for own in found:
        own.tag = history.spelling(own.tag) or own.tag
    return found


@routes.get("/library/savings")
def get_savings(call: Call, query: Period) -> Savings:
    """Keystrokes saved, in all and on each of the last days: tags' letters less those typed."""

    def day(unix: float) -> date:
        return date(1970, 1, 1) + timedelta(seconds=unix, minutes=query.utc_offset)

    def read() -> Savings:
        saved: Counter[date] = Counter()
        with call.services.database.read() as db:
            for added, keystrokes in library.keystrokes_saved(db, call.user):
                saved[day(added)] += keystrokes
        days = [day(time.time()) - timedelta(ago) for ago in reversed(range(query.days))]
        return Savings(saved.total(), [Day(each, saved[each]) for each in days])

    return offload(read)


def _act(call: Call, work: Callable[[Action], None]) -> Done:
    def act() -> Done:
        with call.services.database.change(call.user) as change:
            work(action := Action(change))
            action.record()
        return Done(action.id, len(action.photos))

    call.person.rates.changes.spend()
    return offload(act)
