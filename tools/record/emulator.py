"""moto, on a free port of loopback."""

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from .calls import Answer, Call
from .relay import Responder

# Nothing listens here, so whatever moto might fetch for itself goes nowhere.
NOWHERE = "http://127.0.0.1:9"


@contextmanager
def serve(log_file: Path, managed_policies: bool) -> Iterator[Responder]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {
        "AWS_EC2_METADATA_DISABLED": "true",
        "HTTP_PROXY": NOWHERE,
        "HTTPS_PROXY": NOWHERE,
        "MOTO_IAM_LOAD_MANAGED_POLICIES": str(managed_policies).lower(),
    }
    # moto is not thread-safe.
    turn = threading.Lock()

    def forward(call: Call) -> Answer:
        with turn, closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(call.method, call.path, call.body.encode("latin-1"), call.headers)
            response = connection.getresponse()
            headers = {name.lower(): value for name, value in response.getheaders()}
            return Answer(response.status, headers, response.read().decode("latin-1"))

    with log_file.open("w") as log:
        command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        while not listens(port):
            if process.poll() is not None:
                raise RuntimeError(f"moto did not start: see {log_file}")
            time.sleep(0.3)
        yield forward
    finally:
        process.kill()
        process.wait()


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
