web: tagahead serve --host ${HOST:-127.0.0.1} --port ${PORT:-8240} --workers 0
worker: tagahead worker
