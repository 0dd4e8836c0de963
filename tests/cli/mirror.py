"""Usage: mirror.py FOLDER

Serves the networks in FOLDER on loopback, well or badly as the first part of the path says, until
its standard input closes. Prints its port and one that refuses connections, then each request.
"""

import bz2
import contextlib
import functools
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


@functools.cache
def makers_file(name):
    content = Path(sys.argv[1], name.removesuffix(".bz2")).read_bytes()
    return bz2.compress(content) if name.endswith(".bz2") else content


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        print(self.path, flush=True)
        _, manner, name = self.path.split("/")
        with contextlib.suppress(ConnectionError):
            getattr(self, manner)(name)

    def log_message(self, *_):
        pass

    def answer(self, content=b"", status=200, **headers):
        self.send_response(status)
        for key, value in headers.items():
            self.send_header(key.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content)

    def good(self, name):
        self.answer(makers_file(name))

    def altered(self, name):
        content = bytearray(makers_file(name))
        content[1000] ^= 1
        self.answer(content)

    def halved(self, name):
        content = makers_file(name)
        self.answer(content[: len(content) // 2])

    def swelling(self, _):
        self.answer(bz2.compress(bytes(30_000_000)))

    def other(self, _):
        self.answer(b"<html>Please log in</html>")

    def truncated(self, _):
        self.answer(bytes(1000), Content_Length=2000)

    def endless(self, _):
        self.answer()
        while True:
            self.wfile.write(bytes(65536))

    def stalled(self, _):
        self.answer(bytes(1000))
        self.rfile.read()

    def absent(self, _):
        self.answer(status=404)

    def moved(self, name):
        self.answer(status=302, Location=f"/good/{name}")

    def circular(self, name):
        self.answer(status=302, Location=f"/circular/{name}")

    def local(self, name):
        self.answer(status=302, Location=Path(sys.argv[1], name).as_uri())


server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
with socket.socket() as deaf:
    deaf.bind(("127.0.0.1", 0))
    print(server.server_port, deaf.getsockname()[1], flush=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.stdin.read()
