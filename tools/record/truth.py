"""A recording's truth.json: the IAM actions of its calls, by phase and by type."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from .actions import action_of
from .implied import implied_by
from .tape import Tape


def summarize(tape: Tape) -> dict[str, Any]:
    phases: dict[str, set[str]] = {phase: set() for phase in tape}
    implied: dict[str, set[str]] = defaultdict(set)
    operations: dict[str, set[str]] = defaultdict(set)
    workarounds: dict[str, set[str]] = defaultdict(set)
    types: dict[str, dict[str, dict[str, set[str]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for phase, exchanges in tape.items():
        for exchange in exchanges:
            call, answer = exchange.call, exchange.answer
            operations[phase].add(call.name)
            if answer.workaround:
                workarounds[answer.workaround].add(call.name)
            if answer.status >= 400:
                workarounds["answered_with_an_error"].add(call.name)
            if action := action_of(call):
                phases[phase].add(action)
                types[call.origin.type][phase]["actions"].add(action)
            for action in implied_by(call):
                implied[phase].add(action)
                types[call.origin.type][phase]["implied"].add(action)
    return {
        "phases": phases,
        "implied_not_recorded": implied,
        "operations": operations,
        "types": types,
        "workarounds": workarounds,
    }


def read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_text())
    return content


def write(path: Path, content: dict[str, Any]) -> None:
    """Sets become sorted lists."""
    path.write_text(json.dumps(content, indent=1, sort_keys=True, default=sorted) + "\n")
