import http.client
import os
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import requests
import socketio

from tagahead import limits
from tagahead.errors import RateLimited
from tagahead_server import accounts, quotas
from tagahead_server.gate import Gate
from tests.client import Client
from tests.live import until
from tests.service.pictures import picture

OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}


def test_nothing_crosses_from_one_user_to_another(client, stranger):
    photo = client.upload(picture(), library="true")
    session = client.open(photo=photo)
    client.call("accept", session=session, tag="xylosecret")
    client.outcome(session)

    for event in ("suggest", "status", "update", "accept", "remove", "dismiss", "block"):
        refusal = stranger.send(event, {"session": session, "tag": "xylosecret"})
        assert refusal == stranger.send(event, {"session": "0" * 32, "tag": "xylosecret"})
        assert refusal["error"]["code"] == "not_found"
    assert stranger.send("open", {"photo": photo})["error"]["code"] == "not_found"
    assert stranger.open(session=session) != session
    stranger.call("close", session=session)

    same_pixels = stranger.open(photo=stranger.upload(picture()))
    stranger.outcome(same_pixels)
    assert "xylosecret" not in stranger.tags(session=same_pixels, prefix="xylo")
    assert "xylosecret" not in str(stranger.heard)
    assert "xylosecret" in client.tags(prefix="xylo")


def test_revoking_closes_that_tokens_sockets_and_no_others(common):
    token = common.cli("token", "create", "grace").stdout.removesuffix("\n")
    listed = common.cli("token", "list", "grace").stdout
    with Client(common, token) as ended, Client(common, common.token_for("grace")) as other:
        common.cli("token", "revoke", listed.split()[0])
        until(lambda: not ended.socket.connected)
        assert ended.post("suggest").status_code == 401
        assert other.tags(prefix="a")
    assert token not in listed


def test_forgetting_a_user_empties_the_servers_memory(common):
    with Client(common, common.token_for("leaver")) as client:
        client.call("accept", session=client.open(), tag="vanishword")
        common.cli("forget", "--user", "leaver", "--yes")
        until(lambda: not client.socket.connected)
    with Client(common, common.token_for("leaver")) as client:
        assert "vanishword" not in client.tags(prefix="vanishw")


@pytest.mark.parametrize("token", [None, "", 7, "tagahead_wrong"])
def test_a_good_token_is_needed(common, token):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    assert requests.post(f"{common.url}/api/v1/suggest", headers=headers).status_code == 401
    with pytest.raises(socketio.exceptions.ConnectionError):
        socketio.Client().connect(common.url, auth={"token": token}, transports=["websocket"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.rebound.example"},
    ],
    ids=str,
)
def test_a_visited_page_is_refused_even_with_a_token(common, client, headers):
    for path in ("", "metrics", "api/v1/setup", "api/v1/me", "socket.io/?EIO=4&transport=polling"):
        response = client.http.get(f"{common.url}/{path}", headers=headers | OWN_PAGE)
        assert response.status_code == 403
        assert "Access-Control-Allow-Origin" not in response.headers
    assert client.post("photos", data=picture(), headers=headers).status_code == 403


def test_a_visited_page_gets_no_websocket(common):
    with pytest.raises(socketio.exceptions.ConnectionError):
        Client(common, origin="https://site.example")


@pytest.mark.parametrize("origin", ["chrome-extension://abcdef", "moz-extension://12-34"])
def test_an_extension_gets_in_with_a_token_but_is_not_handed_one(common, origin):
    with Client(common, origin=origin) as client:
        asked = requests.options(f"{common.url}/api/v1/photos", headers={"Origin": origin})
        assert "Authorization" in asked.headers["Access-Control-Allow-Headers"]
        answer = client.post("suggest", headers={"Origin": origin})
        assert answer.headers["Access-Control-Allow-Origin"] == origin
    assert requests.get(f"{common.url}/api/v1/setup", headers={"Origin": origin}).status_code == 403


def test_only_our_own_page_on_this_machine_is_handed_a_token(common):
    def setup(headers):
        return requests.get(f"{common.url}/api/v1/setup", headers=headers)

    token = setup(OWN_PAGE).json()["token"]
    assert setup(OWN_PAGE).json()["token"] == token
    with Client(common, token) as client:
        assert client.http.get(f"{common.url}/api/v1/me").json() == {"user": "local"}
    assert (common.home / "page-token").stat().st_mode & 0o077 == 0
    for headers in ({}, {"Sec-Fetch-Site": "same-site"}, OWN_PAGE | {"X-Forwarded-For": "::1"}):
        assert setup(headers).status_code == 403

    here = {"REMOTE_ADDR": "127.0.0.1", "HTTP_SEC_FETCH_SITE": "same-origin"}
    assert Gate("127.0.0.1").is_own_page_here(here)
    assert not Gate("0.0.0.0").is_own_page_here(here)
    assert not Gate("127.0.0.1", hosts=("tags.example",)).is_own_page_here(here)


AS_NOBODY = """
import encodings.idna, http.client, os, sys
os.setuid(65534)
link = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
link.request("GET", "/api/v1/setup", headers={"Sec-Fetch-Site": "same-origin"})
print((answer := link.getresponse()).status, answer.read())
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to act as another account")
def test_another_account_on_this_machine_is_handed_no_token(common):
    answer = subprocess.check_output([sys.executable, "-c", AS_NOBODY, str(common.port)], text=True)
    assert answer.startswith("403")
    assert "only the account that runs the server" in answer


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_connection_is_traced_to_its_account(platform, monkeypatch):
    if platform != sys.platform and (platform == "linux" or not shutil.which("lsof")):
        pytest.skip("needs Linux and lsof")
    monkeypatch.setattr(accounts, "sys", SimpleNamespace(platform=platform))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as client:
            ends = *client.getsockname(), listener.getsockname()[1]
            assert accounts.is_own(*ends)
            assert not accounts.is_own(*ends[:2], ends[2] + 1)
            with monkeypatch.context() as other:
                other.setattr(os, "geteuid", lambda: 12_345)
                assert not accounts.is_own(*ends)
        assert not accounts.is_own(*ends)


def test_only_the_servers_own_port_is_open(common):
    family = [psutil.Process(common.process.pid), *common.children()]
    sockets = [each for process in family for each in process.net_connections()]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", common.port)]
    assert (common.home / "run").stat().st_mode & 0o077 == 0


def test_an_oversized_photo_is_refused_before_it_is_read(common, client):
    connection = http.client.HTTPConnection("127.0.0.1", common.port, timeout=60)
    headers = {"Authorization": f"Bearer {client.token}", "Content-Length": limits.PHOTO_BYTES + 2}
    connection.request("POST", "/api/v1/photos", headers=headers)
    response = connection.getresponse()
    assert response.status == 413
    assert b"200 MiB" in response.read()
    connection.close()
    chunks = (b" " * 2**20 for _ in range(3))
    assert client.post("suggest", data=chunks).status_code == 413


def test_a_flood_is_refused_and_others_are_served_meanwhile(client, stranger):
    acks, sent = [], 4 * quotas.WAITING_KEYS
    for number in range(sent):  # Each needs a ranking of its own.
        client.socket.emit("suggest", {"tags": ["sea", str(number)]}, callback=acks.append)
    until(lambda: any("error" in ack for ack in acks))
    assert stranger.tags(prefix="a")
    assert len(acks) < sent
    until(lambda: len(acks) == sent)
    assert {ack["error"]["code"] for ack in acks if "error" in ack} == {"rate_limited"}
    assert client.tags(prefix="a")


def test_a_rate_allows_its_burst_and_then_its_pace(monkeypatch):
    clock = [1000.0]
    monkeypatch.setattr(quotas.time, "monotonic", lambda: clock[0])
    rate = quotas.Rate("things", per_second=2, burst=3)
    for allowed in (3, 2):
        for _ in range(allowed):
            rate.spend()
        with pytest.raises(RateLimited, match="2 a second"):
            rate.spend()
        clock[0] += 1


def test_logs_and_metrics_hold_no_token_or_tag(common, client):
    session = client.open(photo=client.upload(picture()))
    client.call("accept", session=session, tag="hushword")
    client.send("accept", {"session": session, "tag": ["hushword"]})
    client.outcome(session)
    metrics = requests.get(f"{common.url}/metrics").text
    assert 'tagahead_request_seconds_count{request="accept"}' in metrics
    assert 'tagahead_up{part="redis"} 1.0' in metrics
    for text in (metrics, common.log.read_text()):
        assert "hushword" not in text
        assert client.token not in text
    assert "a request failed" not in common.log.read_text()
