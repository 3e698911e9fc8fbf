"""What CloudFormation's handlers ask for along with a create call: AWS's own word on what the call depends on."""

import json
import zipfile
from collections import defaultdict
from functools import cache

from . import iam


@cache
def _by_main_action() -> dict[str, set[str]]:
    listed: dict[str, set[str]] = defaultdict(set)
    with zipfile.ZipFile(iam.DATA / "cloudformation.zip") as archive:
        for member in set(archive.namelist()) - {"version"}:
            rows = [row for row in json.loads(archive.read(member)) if row["phase"] == "create"]
            for main in (row["action"] for row in rows if row.get("certain")):
                listed[main] |= {row["action"] for row in rows}
    return dict(listed)


def listed_with(action: str) -> set[str] | None:
    """None if no CloudFormation type is created by the action."""
    return _by_main_action().get(action)
