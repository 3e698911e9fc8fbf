"""The real provider, as one process that many OpenTofu commands attach to.

Starting it once saves most of the time. Its log, read as it is written, says whose each request is.
"""

import json
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from .calls import Origin

LOG_LEVELS = {
    "TF_LOG_PROVIDER_AWS": "DEBUG",
    "TF_LOG_SDK": "ERROR",
    "TF_LOG_SDK_PROTO": "TRACE",
    "TF_LOG_SDK_MUX": "ERROR",
    "TF_LOG_SDK_FRAMEWORK": "ERROR",
    "TF_LOG_SDK_HELPER_SCHEMA": "ERROR",
}
LOG_WAIT_SECONDS = 30


class Log:
    def __init__(self) -> None:
        self.finished: set[str] = set()
        self.errors: dict[str, str] = {}
        # Lines that are not JSON, such as the trace of a crash.
        self.plain_text: list[str] = []
        self._origins: dict[str, Origin] = {}
        self._grown = threading.Condition()

    def origin(self, invocation: str) -> Origin:
        """The provider logs a request before it sends it, but the request can reach us first."""
        with self._grown:
            self._grown.wait_for(lambda: invocation in self._origins, LOG_WAIT_SECONDS)
            return self._origins[invocation]

    def follow(self, lines: IO[str]) -> None:
        for line in lines:
            if not line.endswith("}\n"):
                self.plain_text.append(line)
            elif '"HTTP Request Sent"' in line:
                self._note_request(json.loads(line))
            elif '"Response contains error diagnostic"' in line:
                entry = json.loads(line)
                self.errors[entry["tf_req_id"]] = f"{entry['diagnostic_summary']} {entry['diagnostic_detail']}"
            elif '"Served request"' in line:
                self.finished.add(json.loads(line)["tf_req_id"])

    def _note_request(self, entry: dict[str, str]) -> None:
        owner = entry.get("tf_resource_type", "(provider)")
        if "tf_data_source_type" in entry:
            owner = f"data.{entry['tf_data_source_type']}"
        operation = entry["rpc.method"].rpartition("/")[2]
        origin = Origin(owner, entry["tf_req_id"], operation, entry["tf_rpc"] == "PlanResourceChange")
        with self._grown:
            self._origins[entry["http.request.header.amz_sdk_invocation_id"]] = origin
            self._grown.notify_all()


def serve(binary: Path, environment: dict[str, str], log: Log) -> AbstractContextManager[str]:
    return reattachable([str(binary), "-debug"], environment | LOG_LEVELS, log.follow)


@contextmanager
def reattachable(command: list[str], environment: dict[str, str], follow: Callable[[IO[str]], None]) -> Iterator[str]:
    """Runs a provider while `follow` reads its log, and gives the value of TF_REATTACH_PROVIDERS."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True)
    reader = threading.Thread(target=follow, args=[process.stderr])
    reader.start()
    try:
        address = next((line for line in process.stdout or [] if "TF_REATTACH_PROVIDERS=" in line), None)
        if address is None:
            raise RuntimeError(f"{command[0]} did not start")
        yield address.partition("=")[2].strip().strip("'")
    finally:
        process.kill()
        process.wait()
        reader.join()
