"""TAGAHEAD_TOKEN=… python suggest.py PHOTO prints the photo's suggestions as they improve."""

import os
import sys
from pathlib import Path

import requests
import socketio

url, token = os.environ.get("TAGAHEAD_URL", "http://127.0.0.1:8240"), os.environ["TAGAHEAD_TOKEN"]
headers = {"Authorization": f"Bearer {token}"}
upload = requests.post(f"{url}/api/v1/photos", Path(sys.argv[1]).read_bytes(), headers=headers)
upload.raise_for_status()
client = socketio.Client()
client.on("suggestions", lambda answer: print([each["tag"] for each in answer["suggestions"]]))
client.on("status", lambda it: it["state"] in ("ready", "failed") and client.disconnect())
client.connect(url, auth={"token": token}, transports=["websocket"])
client.emit("open", {"photo": upload.json()["id"]})
client.wait()
