"""Every exchange of a recording, by phase. Tapes are large, so they stay in the work folder."""

import json
from dataclasses import asdict
from pathlib import Path

from .calls import Answer, Call, Exchange, Origin

Tape = dict[str, list[Exchange]]


def save(tape: Tape, folder: Path) -> None:
    plain = {phase: [asdict(exchange) for exchange in exchanges] for phase, exchanges in tape.items()}
    (folder / "tape.json").write_text(json.dumps(plain))


def load(folder: Path) -> Tape:
    tape: Tape = {}
    for phase, exchanges in json.loads((folder / "tape.json").read_text()).items():
        tape[phase] = []
        for exchange in exchanges:
            origin = Origin(**exchange["call"].pop("origin"))
            tape[phase].append(Exchange(Call(origin, **exchange["call"]), Answer(**exchange["answer"])))
    return tape


def jobs(exchanges: list[Exchange]) -> list[list[Exchange]]:
    """The exchanges of each piece of work on one resource, but for planning."""
    by_job: dict[str, list[Exchange]] = {}
    for exchange in exchanges:
        if not exchange.call.origin.planning:
            by_job.setdefault(exchange.call.origin.job, []).append(exchange)
    return list(by_job.values())
