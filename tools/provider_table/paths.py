"""Across functions: under which tests a handler may perform an operation, and under which it must."""

from collections.abc import Iterable
from functools import reduce

from .guards import Flow, Site
from .program import Program
from .table import ALWAYS, NEVER, When, both, simplest
from .values import UNKNOWN, Fact, Kind

_ARGUMENT = "argument:"
# Marks an assumption that a test fails.
NOT = "not "


class Paths:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._may: dict[int, dict[str, When]] = {f: {name: ALWAYS} for f, name in program.operations.items()}
        self._entered: set[int] = set()
        self._must: dict[tuple[int, str, frozenset[str]], bool] = {}

    def may(self, handlers: Iterable[int]) -> dict[str, When]:
        """The operations that some handlers can reach, in the order that they are met."""
        return self._through(Site(handler, ALWAYS, {}) for handler in handlers)

    def must(self, handlers: Iterable[int], operation: str, assumed: frozenset[str]) -> bool:
        """Whether, given the assumed tests, the handlers cannot succeed without the operation."""
        return any(self._must_in(handler, operation, assumed) for handler in handlers)

    def sites(self, function: int) -> list[Site]:
        return [site for block in self._program.flows.get(function, {}).values() for site in block.sites]

    def tests_in(self, handlers: Iterable[int]) -> set[str]:
        """The tests that the handlers themselves branch on."""
        blocks = (block for handler in handlers for block in self._program.flows.get(handler, {}).values())
        return {test for block in blocks for _, fact in block.edges for tests in fact.holds for test in tests}

    def _may_in(self, function: int) -> dict[str, When]:
        if function in self._entered:
            return dict.fromkeys(self._reachable(function), ALWAYS)
        if function not in self._may:
            self._entered.add(function)
            self._may[function] = self._through(site for site in self.sites(function) if site.target != function)
            self._entered.remove(function)
        return self._may[function]

    def _reachable(self, function: int) -> list[str]:
        """For functions that call each other in a circle, where the tests are given up."""
        seen = [function]
        for caller in seen:
            seen += {site.target for site in self.sites(caller)}.difference(seen)
        return sorted(self._program.operations[f] for f in seen if f in self._program.operations)

    def _through(self, sites: Iterable[Site]) -> dict[str, When]:
        found: dict[str, When] = {}
        for site in sites:
            for operation, inside in self._may_in(site.target).items():
                if when := both(site.when, _with_arguments(inside, site)):
                    found[operation] = simplest(found.get(operation, NEVER) | when)
        return found

    def _must_in(self, function: int, operation: str, assumed: frozenset[str]) -> bool:
        if operation not in self._may_in(function):
            return False
        if function in self._program.operations:
            return True
        key = (function, operation, assumed)
        if key not in self._must:
            self._must[key] = False  # Recursion proves nothing.
            self._must[key] = not self._can_avoid(self._program.flows[function], operation, assumed)
        return self._must[key]

    def _can_avoid(self, flow: Flow, operation: str, assumed: frozenset[str]) -> bool:
        """Looks for a path that returns without the operation and without an error.

        What looks like an error counts as one only where it skips all the calls that are left, and comes before the
        operation's own: otherwise it may well be an ordinary branch.
        """
        leading_to_calls = _spread({start for start, block in flow.items() if block.sites}, flow, backwards=True)
        calling = {at for at, block in flow.items() if any(operation in self._may_in(s.target) for s in block.sites)}
        ordinary = leading_to_calls | _spread(calling, flow, backwards=False)
        todo = [next(iter(flow))]
        seen = set(todo)
        while todo:
            start = todo.pop()
            block = flow[start]
            if block.makes_error and start not in ordinary:
                continue
            if any(s.is_sure and self._must_in(s.target, operation, _assumed_in(s, assumed)) for s in block.sites):
                continue
            if block.returns:
                return True
            for successor, fact in block.edges:
                fails = fact.may_be_error and successor not in leading_to_calls and start in leading_to_calls
                if successor not in seen and not fails and not _contradicts(fact, assumed):
                    seen.add(successor)
                    todo.append(successor)
        return False


def _spread(starts: set[int], flow: Flow, backwards: bool) -> set[int]:
    """The blocks that lead to some of these, or that follow them."""
    neighbours: dict[int, list[int]] = {start: [] for start in flow}
    for start, block in flow.items():
        for successor, _ in block.edges:
            neighbours[successor if backwards else start].append(start if backwards else successor)
    seen, todo = set(starts), list(starts)
    while todo:
        new = set(neighbours[todo.pop()]) - seen
        seen |= new
        todo += new
    return seen


def _contradicts(fact: Fact, assumed: frozenset[str]) -> bool:
    return bool(fact.denies & assumed) or all(any(NOT + test in assumed for test in tests) for tests in fact.holds)


def _with_arguments(when: When, site: Site) -> When:
    """Replaces the callee's tests of its arguments by what the caller knows of them."""

    def known(test: str) -> When:
        if test.startswith(_ARGUMENT):
            return site.arguments.get(test, UNKNOWN).nonzero.holds
        return frozenset({frozenset({test})})

    return simplest(tests for alternative in when for tests in reduce(both, map(known, alternative), ALWAYS))


def _assumed_in(site: Site, assumed: frozenset[str]) -> frozenset[str]:
    inside = {test for test in assumed if _ARGUMENT not in test}
    for test, value in site.arguments.items():
        if value.zero.denies & assumed or (value.kind is Kind.NUMBER and value.number):
            inside.add(test)
        elif _contradicts(value.nonzero, assumed):
            inside.add(NOT + test)
    return frozenset(inside)
