"""The requests of a tagging session. Each is a socket event, and an HTTP route of the same name."""

from collections.abc import Callable

from tagahead import tags
from tagahead.errors import BadInput, RateLimited
from tagahead.formats.dates import Dates
from tagahead.query import Query
from tagahead.store import photos, sessions, tagging
from tagahead.store.sessions import Edit
from tagahead.words.lexicon import Lexicon
from tagahead_server import messages, quotas
from tagahead_server.messages import AboutSession, AboutTag, Answer, Done, Status
from tagahead_server.routes import Call, Routes
from tagahead_server.session import Session
from tagahead_server.threads import offload

routes = Routes()


@routes.event("suggest")
def suggest(call: Call, body: messages.Suggest) -> Answer:
    """The best tags for what is typed so far. It is answered from memory."""
    person, rankings = call.person, call.services.rankings
    session = None if body.session is None else person.session(body.session)

    def answer() -> Answer:
        if session:
            session.hear(body)
            return session.answer(rankings, person.history)
        given = tuple(body.tags or ())
        kept = rankings.get(
            (call.user, given), None, person.history, lambda: Query(tags.unique(given))
        )
        return kept.answer(body)

    return person.share.run(answer)


@routes.event("open")
def open_session(call: Call, body: messages.Open) -> messages.Opened:
    """Starts a session, or resumes one. A session that is unknown gives way to a new one."""
    session = _describe(call, body.session, body, body.limit, create=True)
    session.asked.limit = body.limit or session.asked.limit
    if call.socket in call.person.sockets:
        session.listeners.add(call.socket)
        session.pushed.clear()
    call.pushes.soon(call.person, session)
    return messages.Opened(session.state.id)


@routes.event("update")
def update(call: Call, body: messages.Update) -> Done:
    """Tells a session of its photo, or of a change on the page."""
    _describe(call, body.session, body)
    return Done()


@routes.event("accept")
def accept(call: Call, body: AboutTag) -> Done:
    """Stores a tag on the session's photo, and learns from it."""
    typed = body.prefix
    if held := call.person.sessions.get(body.session):
        typed = held.asked.prefix if typed is None else typed
        held.asked.prefix = ""
    return _edit_tag(call, body, lambda edit, tag: edit.accept(tag, len(typed or "")))


@routes.event("remove")
def remove(call: Call, body: AboutTag) -> Done:
    """Takes a tag off the session's photo, and takes back what it taught."""
    return _edit_tag(call, body, Edit.remove)


@routes.event("dismiss")
def dismiss(call: Call, body: AboutTag) -> Done:
    """Hides a suggestion on this photo, and sinks it on others."""
    return _edit_tag(call, body, Edit.dismiss)


@routes.event("block")
def block(call: Call, body: AboutTag) -> Done:
    """Never suggests this tag again."""
    return _edit_tag(call, body, lambda edit, tag: tagging.set_word(edit.change, tag, blocked=True))


@routes.event("unblock")
def unblock(call: Call, body: AboutTag) -> Done:
    """Undoes ``block``."""
    return _edit_tag(
        call, body, lambda edit, tag: tagging.set_word(edit.change, tag, blocked=False)
    )


@routes.event("status")
def status(call: Call, body: AboutSession) -> Status:
    """What the ``status`` event would say now."""
    session = call.person.session(body.session)
    call.pushes.soon(call.person, session)
    return session.status(call.person.history, call.services.feeder.model)


@routes.event("related")
def related(call: Call, body: messages.Relate) -> messages.Related:
    """The tags above and below one in the hierarchy, as this person writes them."""
    key, history = tags.identity(body.tag), call.person.history

    def shown(found: list[str]) -> list[str]:
        allowed = (tag for tag in found if tags.identity(tag) not in history.blocked)
        return [history.spelling(tag) or tag for tag in allowed]

    found = offload(lambda: (Lexicon.load().broader(key), Lexicon.load().narrower(key)))
    return messages.Related(*map(shown, found))


@routes.event("close")
def close(call: Call, body: AboutSession) -> Done:
    """Ends this client's pushes. The session can still be resumed."""
    with call.person.turn():
        if session := call.person.sessions.get(body.session):
            session.listeners.discard(call.socket or "")
            if not session.listeners:
                del call.person.sessions[body.session]
                call.services.rankings.drop(body.session)
    return Done()


@routes.post("/photos")
def upload(call: Call, query: messages.Upload, body: bytes) -> messages.Uploaded:
    """Takes an image as the request's body, and queues its analysis."""
    call.person.rates.uploads.spend()
    database, blobs = call.services.database, call.services.blobs

    def store() -> str:
        if photos.count_pending(database, user=call.user, library=False) >= quotas.WAITING_UPLOADS:
            raise RateLimited(f"{quotas.WAITING_UPLOADS} photos of yours await analysis already")
        return photos.add_upload(database, blobs, call.user, body, query.name, query.library)

    photo = offload(store)
    call.services.feeder.wake()
    return messages.Uploaded(photo)


@routes.get("/me")
def me(call: Call) -> messages.Me:
    """Whose token this is."""
    return messages.Me(call.user)


def _describe(
    call: Call,
    id: str | None,
    about: messages.About,
    limit: int | None = None,
    create: bool = False,
) -> Session:
    taken = remark = None
    if about.taken:
        try:
            taken, remark = Dates().wall_clock(about.taken), ""
        except BadInput as error:
            remark = f"the page's date was left out: {error}"

    def describe(edit: Edit) -> None:
        edit.describe(
            about.photo,
            tags=None if about.tags is None else tags.unique(about.tags),
            title=about.title,
            description=about.description,
            taken=taken,
            lat=about.lat,
            lon=about.lon,
            limit=limit,
            remark=remark,
        )

    session = _edit(call, id, describe, create)
    if (photo := session.photo) and photo.library and photo.state == "pending":
        call.services.feeder.hurry(call.user, photo.id)
    return session


def _edit_tag(call: Call, body: AboutTag, action: Callable[[Edit, str], None]) -> Done:
    tag = tags.checked(body.tag)
    _edit(call, body.session, lambda edit: action(edit, tag))
    return Done()


def _edit(
    call: Call, id: str | None, action: Callable[[Edit], None], create: bool = False
) -> Session:
    """Stores a change to a session, on top of the tags that its client last said it shows."""
    person = call.person

    def store(steering: list[str] | None) -> str:
        with sessions.edit(call.services.database, call.user, id, create) as edit:
            if steering is not None:
                edit.state.tags = tags.unique(steering)
            action(edit)
        return edit.state.id

    def change() -> Session:
        held = person.sessions.get(id or "")
        steering = held.steering if held else None
        session = person.adopt(offload(store, steering))
        if session.steering is steering:
            session.steering = None
        return session

    return person.change(change)
