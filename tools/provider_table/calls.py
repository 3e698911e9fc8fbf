"""Puts together all the calls of one type."""

from collections.abc import Iterator

from . import iam, roles, tagging
from .main_calls import main_calls, ways_to_create
from .paths import Paths
from .registry import OTHER
from .resource import Resource
from .table import NEVER, PHASES, Call, When, any_of, both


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
        yield from resource.calls(operation, phase, sure, certain=True, tags=tags)
        if tags_on_create:
            yield from tagging.implied_calls(resource, operation, when, sure)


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
