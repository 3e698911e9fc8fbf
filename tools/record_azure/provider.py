"""The real provider, as a process that OpenTofu attaches to.

A request does not say whose it is, so resources run one at a time and the provider's log tells which was running.
"""

import json
import subprocess
import threading
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO

PROVIDER = "(provider)"
CALLING_RPCS = {"ConfigureProvider", "ReadDataSource", "ReadResource", "PlanResourceChange", "ApplyResourceChange"}
LOG_LEVELS = {"TF_LOG_SDK": "ERROR", "TF_LOG_SDK_PROTO": "TRACE"}


class Log:
    def __init__(self) -> None:
        # Lines that are not JSON, such as the trace of a crash.
        self.plain_text: list[str] = []
        self._starts: list[float] = []
        self._types: list[str] = [PROVIDER]

    def follow(self, lines: IO[str]) -> None:
        for line in lines:
            if not line.startswith('{"@'):
                self.plain_text.append(line)
            elif '"Received request"' in line and (entry := json.loads(line))["tf_rpc"] in CALLING_RPCS:
                source = entry.get("tf_data_source_type")
                self._starts.append(datetime.fromisoformat(entry["@timestamp"]).timestamp())
                self._types.append(f"data.{source}" if source else entry.get("tf_resource_type", PROVIDER))

    def type_at(self, time: float) -> str:
        return self._types[bisect(self._starts, time)]


@contextmanager
def serve(binary: Path, environment: dict[str, str], log: Log) -> Iterator[str]:
    """Gives the value of TF_REATTACH_PROVIDERS."""
    pipe = subprocess.PIPE
    line = [str(binary), "-debuggable"]
    process = subprocess.Popen(line, env=environment | LOG_LEVELS, stdout=pipe, stderr=pipe, text=True)
    reader = threading.Thread(target=log.follow, args=[process.stderr])
    reader.start()
    try:
        address = next((text for text in process.stdout or [] if "TF_REATTACH_PROVIDERS=" in text), None)
        if address is None:
            raise RuntimeError(f"{binary} did not start")
        yield address.partition("=")[2].strip().strip("'")
    finally:
        process.kill()
        process.wait()
        reader.join()
