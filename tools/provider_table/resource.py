"""One type of the provider, with what its handlers can call, in the table's terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from . import actions, iam, services
from .registry import Registration
from .schema import Attributes
from .table import Call, When, simplest
from .values import EXISTS


@dataclass(frozen=True)
class Resource:
    name: str
    registration: Registration
    attributes: Attributes
    # The phases whose handler does not get the tags along with the resource, so that the provider lists them.
    lists_tags_after: list[str]
    # By the handler's role, the operations that it can reach.
    operations: dict[str, dict[str, When]]

    @property
    def has_tags(self) -> bool:
        return "tags_all" in self.attributes

    def may(self, role: str) -> dict[str, When]:
        return self.operations.get(role, {})

    def action(self, operation: str) -> iam.Action:
        return actions.authorizing(self.name, operation)[0]

    def calls(
        self, operation: str, phase: str, when: When, certain: bool = False, tags: bool = False
    ) -> Iterator[Call]:
        """Where requests differ in the action that they need, none but the operation's own can be certain."""
        for index, action in enumerate(actions.authorizing(self.name, operation)):
            yield Call(action.name, phase, when, certain and index == 0, tags)
        if discovery := services.discovery(operation):
            yield Call(self.action(discovery).name, phase, when)

    def guard(self, phase: str, when: When) -> When:
        """Loosens the analysis's tests to those that a plan can answer."""
        reachable = (tests for tests in when if phase != "create" or EXISTS not in tests)
        return simplest(frozenset(self._tests(phase, tests)) for tests in reachable)

    def sure_guard(self, phase: str, when: When) -> When:
        """The alternatives that lose nothing by that, and that no value left unknown in a plan can bring about."""
        return self.guard(phase, frozenset(tests for tests in when if all(map(self._is_plain, tests))))

    def _is_plain(self, test: str) -> bool:
        attribute = self.attributes.get(test.partition(":")[2])
        return attribute is not None and not attribute.is_computed

    def _tests(self, phase: str, tests: Iterable[str]) -> Iterator[str]:
        for test in tests:
            kind, _, path = test.partition(":")
            attribute = path.partition(".")[0]
            if kind == "changed" and attribute == "*" and phase == "update":
                yield test
            elif attribute not in self.attributes:
                continue
            elif kind == "set" or (kind == "changed" and phase == "create"):
                yield f"set:{attribute}"
            elif kind == "changed" and phase == "update":
                yield f"changed:{attribute}"
