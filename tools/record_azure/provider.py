"""The real provider, as a process that OpenTofu attaches to.

A request does not say whose it is, so resources run one at a time and the provider's log tells which was running.
"""

import json
from bisect import bisect
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import IO

from record.provider import reattachable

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


def serve(binary: Path, environment: dict[str, str], log: Log) -> AbstractContextManager[str]:
    return reattachable([str(binary), "-debuggable"], environment | LOG_LEVELS, log.follow)
