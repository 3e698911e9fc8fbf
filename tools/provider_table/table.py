"""The rows of a table of calls, and the archive that holds them."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

PHASES = ("create", "read", "update", "delete")

# Alternatives, each a set of tests that all hold.
When = frozenset[frozenset[str]]
ALWAYS: When = frozenset({frozenset()})
NEVER: When = frozenset()


def any_of(*tests: str) -> When:
    return frozenset(frozenset({test}) for test in tests)


def simplest(alternatives: Iterable[frozenset[str]]) -> When:
    """Drops each alternative that asks for more than another does."""
    every = set(alternatives)
    return frozenset(tests for tests in every if not any(other < tests for other in every))


def both(first: When, second: When) -> When:
    return simplest(left | right for left in first for right in second)


@dataclass(frozen=True)
class Call:
    action: str
    phase: str
    when: When = ALWAYS
    certain: bool = False
    tags: bool = False
    # Where the configuration makes one of these tests hold, a certain call is only possible.
    unless: frozenset[str] = frozenset()


def rows(calls: Iterable[Call]) -> list[dict[str, object]]:
    """At most two rows for an action in a phase: where it is certain, and where else it is possible."""
    groups: dict[tuple[int, str], list[Call]] = defaultdict(list)
    for call in calls:
        groups[PHASES.index(call.phase), call.action].append(call)
    result = []
    for (phase, action), group in sorted(groups.items()):
        certain = simplest(tests for call in group if call.certain for tests in call.when)
        possible = simplest(tests for call in group for tests in call.when) - certain
        for when, is_certain in ((certain, True), (possible, False)):
            if not when:
                continue
            row: dict[str, object] = {"action": action, "phase": PHASES[phase]}
            if is_certain:
                row["certain"] = True
                if unless := frozenset.intersection(*(call.unless for call in group if call.certain and call.when)):
                    row["unless"] = sorted(unless)
            if any(call.tags for call in group):
                row["tags"] = True
            if when != ALWAYS:
                row["when"] = sorted(sorted(tests) for tests in when)
            result.append(row)
    return result


def write(path: Path, version: str, types: Mapping[str, Iterable[Call]]) -> None:
    """Each type is a member of its own, so that a run inflates only what it uses."""
    members = {name: json.dumps(rows(calls), separators=(",", ":")) for name, calls in types.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, text in sorted((members | {"version": version}).items()):
            # ZipInfo's fixed default date keeps the archive the same from run to run.
            archive.writestr(zipfile.ZipInfo(member), text, zipfile.ZIP_DEFLATED, 9)
