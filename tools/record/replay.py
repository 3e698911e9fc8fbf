"""Plays a recorded job back to each copy of a resource, and denies each copy a different action.

Copies that are answered from the tape cannot disturb each other, so one run tries every call of every type.
"""

import re
import threading
from dataclasses import dataclass

from . import answers, tape
from .actions import action_of
from .calls import Answer, Call, Exchange


@dataclass
class Script:
    """A recorded job, and those of its actions that no copy has been denied yet."""

    exchanges: list[Exchange]
    untried: list[str]

    @property
    def first(self) -> Call:
        return self.exchanges[0].call


@dataclass
class Trial:
    type: str
    action: str
    remaining: list[Exchange]
    # The operation that was refused, once one has been.
    denied: str | None = None

    def respond(self, call: Call) -> Answer:
        if action_of(call) == self.action:
            self.denied = call.origin.operation
            return answers.denial(call, self.action)
        recorded = [exchange for exchange in self.remaining if exchange.call.name == call.name]
        if not recorded:
            return not_recorded(call)
        # The last answer stays, for a waiter that asks more often than it did.
        if len(recorded) > 1:
            self.remaining.remove(recorded[0])
        return recorded[0].answer


class Replay:
    def __init__(self, exchanges: list[Exchange]) -> None:
        self.scripts = [Script(job, sorted(actions_in(job))) for job in tape.jobs(exchanges)]
        # By job. A spare copy has no trial.
        self.trials: dict[str, Trial | None] = {}
        self._never_denied = {each.call.name: each.answer for each in exchanges if not is_tried(each.call)}
        self._turn = threading.Lock()

    def copies(self) -> dict[str, int]:
        """How many copies each resource needs, by type."""
        needed: dict[str, int] = {}
        for script in self.scripts:
            owner = script.first.origin.type
            needed[owner] = max(needed.get(owner, 0), len(actions_in(script.exchanges)))
        return needed

    def respond(self, call: Call) -> Answer:
        if not is_tried(call):
            return self._never_denied.get(call.name) or not_recorded(call)
        with self._turn:
            if call.origin.job not in self.trials:
                self.trials[call.origin.job] = self._start(call)
            trial = self.trials[call.origin.job]
            return trial.respond(call) if trial else not_recorded(call)

    def _start(self, call: Call) -> Trial | None:
        """The log gives a job's type and not its address, so its script is the one that starts most like it."""
        owner = call.origin.type
        fitting = [each for each in self.scripts if each.first.origin.type == owner and each.first.name == call.name]
        script = max(fitting, key=lambda each: (likeness(each.first, call), len(each.untried)), default=None)
        if script is None or not script.untried:
            return None
        return Trial(owner, script.untried.pop(), list(script.exchanges))


def is_tried(call: Call) -> bool:
    """A refusal while planning would stop the run before any other was tried."""
    return not call.origin.planning and action_of(call) is not None


def actions_in(job: list[Exchange]) -> set[str]:
    return {action for exchange in job if (action := action_of(exchange.call))}


def likeness(one: Call, other: Call) -> float:
    ours, theirs = (set(re.findall(r"\w+", f"{call.method} {call.path} {call.body}")) for call in (one, other))
    return len(ours & theirs) / len(ours | theirs)


def not_recorded(call: Call) -> Answer:
    return answers.error(call, 418, "NotRecorded", "The tape has no answer to this")
