"""The Flask-SocketIO app, the HTTP API, the web page and the command line."""
