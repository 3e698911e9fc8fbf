"""The server that the provider takes for AWS. It is the provider's proxy too, so no request can leave the machine."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from .calls import Answer, Call, Exchange
from .provider import Log

Responder = Callable[[Call], Answer]
HOP_HEADERS = {"content-length", "transfer-encoding", "connection", "expect", "accept-encoding", "server", "date"}


class Relay(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, log: Log, respond: Responder) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.log = log
        self.respond = respond
        self.exchanges: list[Exchange] = []

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A provider that is stopped drops its connections, which is no fault."""
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def take(self) -> list[Exchange]:
        """What passed since this was last asked."""
        taken, self.exchanges = self.exchanges, []
        return taken


class Handler(BaseHTTPRequestHandler):
    """It has no CONNECT, so a request for an HTTPS host is refused."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode("latin-1")
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in HOP_HEADERS}
        path = urlsplit(self.path)._replace(scheme="", netloc="").geturl()
        call = Call(self.server.log.origin(headers["amz-sdk-invocation-id"]), self.command, path, headers, body)
        answer = self.server.respond(call)
        self.server.exchanges.append(Exchange(call, answer))

        self.send_response(answer.status)
        for name, value in answer.headers.items():
            if name not in HOP_HEADERS:
                self.send_header(name, value)
        content = b"" if self.command == "HEAD" or answer.status == 204 else answer.body.encode("latin-1")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_PATCH = do_DELETE = relay

    def log_message(self, format: str, *args: object) -> None:
        """The exchanges are the log."""


@contextmanager
def serve(log: Log, respond: Responder) -> Iterator[Relay]:
    with Relay(log, respond) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
