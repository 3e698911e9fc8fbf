"""Puts together all the calls of one type."""

from collections.abc import Iterator
from dataclasses import replace

from . import iam, roles, tagging
from .main_calls import detours, main_calls, ways_to_create
from .paths import Paths
from .registry import OTHER
from .resource import Resource
from .table import ALWAYS, NEVER, PHASES, Call, When, any_of, both


def calls_of(resource: Resource, paths: Paths) -> Iterator[Call]:
    for phase in PHASES:
        yield from _handler_calls(resource, paths, phase)
    yield from _planning_calls(resource)
    yield from tagging.transparent_calls(resource)
    if resource.may("create"):
        updates = {operation: _guard(resource, paths, "update", operation) for operation in resource.may("update")}
        yield from roles.implied_calls(resource, ways_to_create(resource.name, resource.may("create")), updates)


def _handler_calls(resource: Resource, paths: Paths, phase: str) -> Iterator[Call]:
    may, handlers = resource.may(phase), resource.registration.handlers.get(phase, [])
    main = main_calls(paths, resource.name, phase, handlers, may) if phase != "update" else {}
    creates = ways_to_create(resource.name, may) if phase == "create" else []
    for operation in may:
        when = _guard(resource, paths, phase, operation)
        sure = resource.sure_guard(phase, main.get(operation, NEVER))
        tags_on_create = operation in creates and tagging.carries_tags(resource, operation)
        tags = tags_on_create or (resource.has_tags and iam.adds_tags(operation))
        yield from resource.calls(operation, phase, when, tags=tags)
        if sure:
            unless = _unless(resource, paths, phase, operation)
            yield from (replace(call, unless=unless) for call in resource.calls(operation, phase, sure, True, tags))
        if tags_on_create:
            yield from tagging.implied_calls(resource, operation, when, sure)


def _unless(resource: Resource, paths: Paths, phase: str, operation: str) -> frozenset[str]:
    if phase == "read" or resource.may(phase)[operation] != ALWAYS:
        return frozenset()
    tests = detours(paths, phase, resource.registration.handlers[phase], resource.may(phase), operation)
    # The provider's convention, which holds for the Plugin Framework too, where the analysis sees no tests.
    tests |= {"set:skip_destroy"} if phase == "delete" else set()
    return frozenset(test for held in resource.guard(phase, frozenset({frozenset(tests)})) for test in held)


def _guard(resource: Resource, paths: Paths, phase: str, operation: str) -> When:
    when = tagging.guard(resource, phase, operation, resource.guard(phase, resource.may(phase)[operation]))
    if phase != "update" or not resource.registration.is_framework or iam.is_about_tags(operation):
        return when
    # The Plugin Framework's updates compare their models. A call that they can skip is skipped when those are equal.
    is_always_made = paths.must(resource.registration.handlers[phase], operation, frozenset())
    return when if is_always_made else both(when, any_of("changed:*"))


def _planning_calls(resource: Resource) -> Iterator[Call]:
    """Every plan runs these, as it does the read, unless they wait for a change."""
    for operation, when in resource.may(OTHER).items():
        on_change = frozenset(tests for tests in when if any(test.startswith("changed:") for test in tests))
        yield from resource.calls(operation, "read", resource.guard("read", when - on_change))
        for phase in ("create", "update"):
            yield from resource.calls(operation, phase, resource.guard(phase, on_change))
