"""``python -m benchmarks.bare PORT``: Flask-SocketIO on gevent, with one empty event."""

import sys

if __name__ == "__main__":
    from flask import Flask
    from flask_socketio import SocketIO

    app = Flask(__name__)
    socketio = SocketIO(app, async_mode="gevent")
    socketio.on_event("suggest", lambda _message: None)
    socketio.run(app, "127.0.0.1", int(sys.argv[1]))
