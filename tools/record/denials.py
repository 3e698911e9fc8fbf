"""Denies each recorded call in turn, and notes in truth.json which refusals fail the run."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Literal

from . import copies, tape, tofu, truth
from .calls import Exchange
from .provider import Log
from .replay import Replay, Trial, actions_in

Outcome = Literal["required", "tolerated", "undecided"]

# The phase of the recording that holds the calls of each phase of a resource's life.
RECORDED_IN = {"create": "apply", "read": "replan", "update": "update", "delete": "destroy"}
# Long enough for the provider's two minutes of retries while IAM propagates.
TRIAL_SECONDS = 160
# The answer to HEAD has no body, so only its status reaches the error.
REFUSAL = re.compile("not authorized to perform|StatusCode: 403")
READS = ("Describe", "Get", "Head", "List")


def deny(programs: tofu.Programs, fixture: Path, work: Path) -> None:
    recorded = tape.load(work)
    found: dict[str, dict[str, dict[str, set[str]]]] = {
        key: defaultdict(lambda: defaultdict(set))
        for key in ("required", "tolerated", "undecided", "not_always_called")
    }
    for phase, source in RECORDED_IN.items():
        exchanges = [each for each in recorded[source] if not is_data_source(each.call.origin.type)]
        if phase == "read":
            # The other plans put off a data source that depends on a change.
            exchanges += [each for each in recorded["destroy-plan"] if is_data_source(each.call.origin.type)]
        outcomes = try_phase(programs, phase, exchanges, work)
        for job in tape.jobs(exchanges):
            owner = job[0].call.origin.type
            for action, seen in outcomes[owner].items():
                result = verdict(seen)
                # The read that ends an update can drop the resource just as silently as a refresh does.
                if result == "tolerated" and action in found["undecided"].get(owner, {}).get("read", ()):
                    result = "undecided"
                found[result][owner][phase].add(action)
                if action not in actions_in(job):
                    found["not_always_called"][owner][phase].add(action)
        print(f"{fixture.name}: {phase} had {sum(map(len, outcomes.values()))} calls to deny", flush=True)
    truth.write(fixture / "truth.json", truth.read(fixture / "truth.json") | found)


def is_data_source(owner: str) -> bool:
    return owner.startswith("data.")


def verdict(seen: set[Outcome]) -> Outcome:
    """Resources of one type have to agree."""
    decided = seen - {"undecided"}
    return decided.pop() if len(decided) == 1 else "undecided"


def try_phase(
    programs: tofu.Programs, phase: str, exchanges: list[Exchange], work: Path
) -> dict[str, dict[str, set[Outcome]]]:
    """What came of denying each action, by type."""
    replay = Replay(exchanges)
    outcomes: dict[str, dict[str, set[Outcome]]] = defaultdict(dict)
    for script in replay.scripts:
        outcomes[script.first.origin.type] |= {action: set() for action in script.untried}

    folder = tofu.fresh_folder(work / f"deny-{phase}")
    needed = replay.copies()
    write_copies(folder, phase, work, needed)
    with tofu.attached(programs, folder, replay.respond) as session:
        forgotten: set[str] = set()
        if phase == "read":
            session.run(phase, TRIAL_SECONDS, "plan", "-refresh-only", "-out=plan")
            forgotten = forgotten_types(session, needed)
        else:
            variables = [] if phase == "create" else [tofu.WITH_TAG]
            session.run(phase, TRIAL_SECONDS, "apply", "-refresh=false", "-auto-approve", *variables)
    # The log has been read to its end by now.
    for job, trial in replay.trials.items():
        if trial:
            result = outcome(job, trial, session.relay.log)
            if result == "tolerated" and trial.type in forgotten:
                result = "undecided"
            outcomes[trial.type][trial.action].add(result)
    return outcomes


def write_copies(folder: Path, phase: str, work: Path, needed: dict[str, int]) -> None:
    state = truth.read(work / ("after-update.tfstate" if phase == "delete" else "after-apply.tfstate"))
    if phase != "create":
        copies.write_state(folder, state, needed)
    if phase != "delete":
        copies.write_configuration(folder, (work / "main.tf").read_text(), state, needed)


def forgotten_types(session: tofu.Tofu, needed: dict[str, int]) -> set[str]:
    """A read that takes a refusal to mean that the resource is gone does not fail, but has not tolerated it either."""
    if not (session.folder / "plan").exists():
        return set(needed)
    drift = session.show("plan").get("resource_drift", [])
    return {change["type"] for change in drift if change["change"]["actions"] == ["delete"]}


def outcome(job: str, trial: Trial, log: Log) -> Outcome:
    if not trial.denied or job not in log.finished:
        return "undecided"
    if job not in log.errors:
        # A refused write leaves the work undone, even where the provider reports success.
        return "tolerated" if trial.denied.startswith(READS) else "undecided"
    return "required" if REFUSAL.search(log.errors[job]) else "undecided"
