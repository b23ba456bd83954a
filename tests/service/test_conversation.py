import pytest
import sqlalchemy as sql

from tagahead.store import tables
from tests.client import Client
from tests.live import until
from tests.service.pictures import picture


def score(client, tag, **fields):
    found = client.call("suggest", limit=500, **fields)["suggestions"]
    return next((each["score"] for each in found if each["tag"] == tag), 0)


def test_the_socket_and_http_give_the_same_answer(client):
    asked = {"tags": ["beach"], "prefix": "s", "limit": 5}
    answer = client.call("suggest", **asked)["suggestions"]
    assert client.post("suggest", json=asked).json()["suggestions"] == answer
    assert len(answer) == 5
    assert all(each.keys() == {"tag", "score", "facet", "reasons"} for each in answer)
    assert "suggestions" in client.send("suggest")
    assert client.post("suggest").ok


@pytest.mark.parametrize("transports", [["polling"], ["polling", "websocket"]], ids="+".join)
def test_other_transports_work_too(common, transports):
    with Client(common, transports=transports) as client:
        assert client.socket.transport() == transports[-1]
        assert "sunset" in client.tags(prefix="sunse")


def test_a_photo_is_analysed_pushed_and_deleted(common, client):
    photo = client.upload(picture(taken="2020:05:01 23:30:00"))
    session = client.open(photo=photo)
    status = client.outcome(session)
    assert status["state"] == "ready"
    assert any("Friday night" in note for note in status["notes"])
    pushed = client.pushed("suggestions", session)
    assert {"flower", "flowers"} & {each["tag"] for each in pushed[-1]["suggestions"]}
    revisions = [answer["revision"] for answer in pushed]
    assert revisions == sorted(revisions)
    until(lambda: not list(common.home.glob(f"blobs/*/{photo}")))


def test_an_accepted_tag_is_offered_on_the_next_photo_until_it_is_removed(client):
    first, second = client.open(), client.open()
    client.call("accept", session=first, tag="Zorbling Day")
    assert "Zorbling Day" in client.tags(session=second)
    assert client.tags(prefix="zorbl")[0] == "Zorbling Day"
    assert "Zorbling Day" not in client.tags(session=first, prefix="zorbl")
    until(lambda: client.pushed("status", second, last_tags=["Zorbling Day"]))
    assert "Zorbling Day" in str(client.pushed("suggestions", second)[-1])

    client.call("remove", session=first, tag="zorbling day")
    assert "Zorbling Day" not in client.tags(session=second, prefix="zorbl")


def test_what_is_only_typed_teaches_nothing(client):
    session = client.open(tags=["quuxberry"])
    client.call("suggest", session=session, tags=["quuxberry", "quuxville"], prefix="quuxing")
    client.call("accept", session=session, tag="quuxtaught")
    assert [tag for tag in client.tags(prefix="quux") if "quux" in tag] == ["quuxtaught"]


def test_a_dismissed_tag_sinks_and_a_blocked_one_is_gone(client):
    session, before = client.open(tags=["beach"]), score(client, "sand", tags=["beach"])
    client.call("dismiss", session=session, tag="sand")
    once = score(client, "sand", tags=["beach"])
    client.call("dismiss", session=session, tag="sand")
    assert before > once == score(client, "sand", tags=["beach"])
    assert "sand" not in client.tags(session=session)

    client.call("block", session=session, tag="Sunset")
    assert "sunset" not in client.tags(prefix="sunse")
    client.call("unblock", session=session, tag="sunset")
    assert "sunset" in client.tags(prefix="sunse")


def test_a_push_answers_the_newest_keystroke(client):
    session = client.open()
    client.call("suggest", session=session, prefix="s", limit=3, seq=7)
    client.call("update", session=session, tags=["winter"])
    answer = until(lambda: client.pushed("suggestions", session, seq=7))[-1]
    assert answer["prefix"] == "s"
    assert "snow" in [each["tag"] for each in answer["suggestions"]]
    assert len(answer["suggestions"]) == 3


def test_tags_sent_without_waiting_keep_their_order(common, client):
    session, tags = client.open(), [f"tag {number}" for number in range(20)]
    for tag in tags:
        client.socket.emit("accept", {"session": session, "tag": tag, "prefix": "t"})
    client.call("remove", session=session, tag=tags[-1])
    rows = sql.select(tables.photo_tags.c["tag", "saved"]).filter_by(photo=session)
    with common.database.read() as db:
        found = db.execute(rows.order_by(tables.photo_tags.c.position)).all()
    assert found == [(tag, len(tag) - 1) for tag in tags[:-1]]


def test_a_worker_gives_a_new_word_its_facet(client):
    client.call("accept", session=client.open(), tag="wistfully melancholic")
    until(lambda: client.call("suggest", prefix="wistfully")["suggestions"][0]["facet"] != "what")


def test_a_copy_of_a_library_photo_is_offered_its_tags(client):
    original = client.upload(picture("china", keywords=["Summer Palace"]), library="true")
    session = client.open(photo=original)
    client.call("accept", session=session, tag="trip 2009")
    client.outcome(session)

    copy = client.open(photo=client.upload(picture("china", (300, 200), keywords=["resized"])))
    until(lambda: client.pushed("status", copy, own_tags=["Summer Palace", "trip 2009", "resized"]))


def test_a_session_resumes_on_a_new_socket(common, client):
    session = client.open(tags=["beach"], title="A lighthouse")
    before = client.tags(session=session)
    client.call("close", session=session)
    with Client(common, client.token) as again:
        assert again.open(session=session) == session
        pushed = until(lambda: again.pushed("suggestions", session))[0]
    assert [each["tag"] for each in pushed["suggestions"]] == before


def test_an_odd_date_on_the_page_is_named_and_left_out(client):
    status = client.call("status", session=client.open(taken="the other day"))
    assert status["state"] == "ready"
    assert "date" in status["message"]


def test_a_bad_photo_gets_its_cause_and_the_session_goes_on(client):
    refused = client.post("photos", data=b"plain text")
    assert refused.status_code == 400
    assert "image" in refused.json()["error"]["message"]

    whole = picture()
    session = client.open(photo=client.upload(whole[: len(whole) // 2]), tags=["beach"])
    status = client.outcome(session)
    assert status["state"] == "failed"
    assert "cut short" in status["message"]
    assert "sand" in client.tags(session=session, prefix="sa")


@pytest.mark.parametrize(
    ("event", "message", "code"),
    [
        ("suggest", "text", "bad_input"),
        ("suggest", {"tags": "beach"}, "bad_input"),
        ("suggest", {"limit": 10**9}, "bad_input"),
        ("suggest", {"prefix": "\ud800"}, "bad_input"),
        ("suggest", {"prefix": b"bytes"}, "bad_input"),
        ("suggest", {"prefix": "x" * 3_000_000}, "too_large"),
        ("suggest", {"session": "nope"}, "not_found"),
        ("suggest", {"session": "\x00"}, "bad_input"),
        ("open", {"photo": "../nope"}, "not_found"),
        ("open", {"lat": float("nan")}, "bad_input"),
        ("accept", {"tag": "x"}, "bad_input"),
        ("accept", {"session": "nope", "tag": " \t"}, "bad_input"),
        ("dance", {}, "bad_input"),
        ("disconnect", {}, "bad_input"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_message_gets_a_reply_and_the_socket_lives(client, event, message, code):
    assert client.send(event, message)["error"]["code"] == code
    assert client.tags(prefix="a")


@pytest.mark.parametrize("body", [b"{", b"\xff", b'{"x":' + b"[" * 100_000], ids=len)
def test_a_malformed_body_gets_its_cause(client, body):
    response = client.post("suggest", data=body)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "bad_input")
