"""data/terraform-required.json: the calls that a type makes whatever its attributes, and cannot do without."""

from pathlib import Path
from typing import Any

from . import truth

# Calls that the recordings make only because of an attribute, or of what the cloud held.
# Model-labelled: a type with one recorded resource cannot show this by itself.
CONDITIONAL = Path(__file__).with_name("conditional.json")

Entry = tuple[str, str, str]


def entries(by_type: dict[str, Any]) -> set[Entry]:
    return {(owner, phase, action) for owner, phases in by_type.items() for phase in phases for action in phases[phase]}


def merge(truth_files: list[Path], output: Path) -> None:
    truths = [truth.read(path) for path in truth_files]
    for path, content in zip(truth_files, truths, strict=True):
        if "required" not in content:
            raise SystemExit(f"{path} holds no denials: run the step `deny` on it")

    required = set().union(*(entries(content["required"]) for content in truths))
    kept = required - conditional_among(required)
    for content in truths:
        kept -= entries(content["tolerated"]) | entries(content["not_always_called"])
        called = entries(content["required"]) | entries(content["tolerated"]) | entries(content["undecided"])
        phases = {(owner, phase) for owner, phase, _ in called}
        kept = {entry for entry in kept if entry in called or entry[:2] not in phases}

    table: dict[str, dict[str, set[str]]] = {}
    for owner, phase, action in kept:
        # The recorded update is one of tags. Another would share only the reads that follow it.
        if phase != "update" or (owner, "read", action) in kept:
            table.setdefault(owner, {}).setdefault(phase, set()).add(action)
    truth.write(output, table)


def conditional_among(required: set[Entry]) -> set[Entry]:
    """A rule covers every phase unless it names one. One that matches nothing is a slip that would let a call through."""
    found: set[Entry] = set()
    for owner, rules in truth.read(CONDITIONAL).items():
        for rule in rules:
            for action in rule["actions"]:
                phases = [rule["phase"]] if "phase" in rule else ["create", "read", "update", "delete"]
                matching = required & {(owner, phase, action) for phase in phases}
                if not matching:
                    raise SystemExit(f"{CONDITIONAL}: no recording of {owner} requires {action}: correct or remove it")
                found |= matching
    return found
