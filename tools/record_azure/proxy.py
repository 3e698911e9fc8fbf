"""A proxy on loopback that forwards nothing: it ends each tunnel itself, and the fake cloud answers."""

import json
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from .calls import DOMAIN, MANAGER, PROGRESS, STORAGE, STORAGE_SERVICES, VAULTS, Call
from .cloud import CHALLENGE, Cloud


def make_certificate(folder: Path) -> Path:
    """A file with a new key and its certificate, which only the provider is told to trust."""
    path = folder / "proxy.pem"
    domains = [DOMAIN, VAULTS, *(f"{service}.{STORAGE}" for service in STORAGE_SERVICES)]
    names = ",".join(f"DNS:*.{domain}" for domain in domains)
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={DOMAIN} -addext subjectAltName={names} -keyout -"
    path.write_bytes(subprocess.run(request.split(), capture_output=True, check=True).stdout)
    return path


@contextmanager
def serve(cloud: Cloud, certificate: Path) -> Iterator[str]:
    """Gives the proxy's URL."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)

    class Tunnelled(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = self.path.partition("?")[0]
            segments = tuple(unquote(segment) for segment in path.split("/") if segment)
            body = json.loads(sent) if sent.startswith(b"{") else {}
            answer = cloud.answer(
                Call(self.command, self.headers["Host"], segments, body, "Authorization" in self.headers)
            )
            is_json = isinstance(answer.body, dict)
            content = (json.dumps(answer.body) if is_json else str(answer.body or "")).encode()
            self.send_response(answer.status)
            self.send_header("Content-Type", "application/json" if is_json else "application/xml")
            if answer.status == 401:
                self.send_header("WWW-Authenticate", CHALLENGE)
            if answer.status == 202:
                self.send_header("Azure-AsyncOperation", f"https://{MANAGER}/{PROGRESS}")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

        do_GET = do_HEAD = do_PUT = do_PATCH = do_POST = do_DELETE = respond

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    class Proxy(BaseHTTPRequestHandler):
        def do_CONNECT(self) -> None:
            if not self.path.endswith(f".{DOMAIN}:443"):
                self.send_error(403, f"{self.path} is no host of the fake cloud")
                return
            self.send_response_only(200)
            self.end_headers()
            try:
                with tls.wrap_socket(self.connection, server_side=True) as tunnel:
                    Tunnelled(tunnel, self.client_address, self.server)
            except OSError:
                # The provider drops its idle connections when it ends.
                pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
