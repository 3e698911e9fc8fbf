"""Which of the provider's functions can lead to a call of the AWS SDK."""

import re
from collections import defaultdict
from collections.abc import Iterable

from .binary import Binary

_SDK = "github.com/aws/aws-sdk-go-v2/"
# A paginator's constructor stands for its operation too: it is always run, while `NextPage` sits in a loop.
_OPERATION = re.compile(
    r"service/(\w+)\.(?:\(\*Client\)\.([A-Z]\w+)(?:-fm)?|New(\w+)Paginator|\(\*(\w+)Paginator\)\.NextPage)"
)
# These call the client through an interface.
_TRANSFERS = {
    "feature/s3/manager.Uploader.Upload": "s3:PutObject",
    "feature/s3/manager.Downloader.Download": "s3:GetObject",
    "feature/s3/manager.GetBucketRegion": "s3:HeadBucket",
}


def operation(name: str) -> str | None:
    """The operation that a function of the SDK performs, as `package:Operation`."""
    if not name.startswith(_SDK):
        return None
    name = name.removeprefix(_SDK)
    match = _OPERATION.fullmatch(name)
    if match and match[2] != "Options":
        return f"{match[1]}:{match[2] or match[3] or match[4]}"
    return _TRANSFERS.get(name)


class CallGraph:
    """The references between the provider's functions, from some roots down to the SDK.

    It stops at the factories: code that calls one wants the schema, and runs none of the handlers that come with it.
    """

    def __init__(self, binary: Binary, roots: Iterable[int], factories: set[int]) -> None:
        self.operations: dict[int, str] = {}
        self.references: dict[int, set[int]] = {}
        callers: dict[int, list[int]] = defaultdict(list)
        todo = list(roots)
        while todo:
            function = todo.pop()
            name = binary.name(function)
            if function in self.references:
                continue
            if found := operation(name):
                self.operations[function] = found
            elif name.startswith(("service/", "conns.")):
                self.references[function] = set(binary.references(function)) - factories
                for target in self.references[function]:
                    callers[target].append(function)
                    todo.append(target)
        self.leads_to_sdk: set[int] = set()
        todo = list(self.operations)
        while todo:
            function = todo.pop()
            if function not in self.leads_to_sdk:
                self.leads_to_sdk.add(function)
                todo += callers[function]

    def reachable(self, roots: Iterable[int]) -> set[int]:
        seen: set[int] = set()
        todo = list(roots)
        while todo:
            function = todo.pop()
            if function not in seen:
                seen.add(function)
                todo += self.references.get(function, ())
        return seen
