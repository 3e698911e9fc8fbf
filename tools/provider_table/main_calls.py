"""Picks the call that creates, reads or deletes a resource: the one call of a phase that is certain."""

import re
from collections.abc import Iterable

from . import iam
from .paths import NOT, Paths
from .table import ALWAYS, When
from .values import EXISTS

_VERBS = {
    "create": re.compile(r"(Admin)?(Create|Run|Allocate|Register|Request|Restore|Import|Copy|Replicate|Connect)"),
    "delete": re.compile(r"(Admin|Batch)?(Delete|Terminate|Release|Deregister|Cancel|Schedule\w+Deletion)"),
}
_UNDOES = re.compile(r"(Admin|Batch)?(Delete|Remove|Revoke|Deregister|Detach|Disassociate|Disable|Un[a-z]|Stop|Cancel)")
# These take over something that exists, and write only where it differs from what is asked.
_ADOPTS = re.compile(r"^aws_default_|_managed_user_|_(exclusive|accepter|state|registered_domain|quota|zone_group)$")


def main_calls(paths: Paths, type_name: str, phase: str, handlers: list[int], may: dict[str, When]) -> dict[str, When]:
    """More than one call is returned where an attribute chooses another way, such as restoring a snapshot."""
    candidates = _candidates(type_name, phase, may)
    tests = paths.tests_in(handlers) - {EXISTS}
    given = frozenset({NOT + EXISTS} if phase == "create" else ())

    def first_made(assumed: frozenset[str]) -> str | None:
        return next((operation for operation in candidates if paths.must(handlers, operation, given | assumed)), None)

    def made_given(held: frozenset[str]) -> str | None:
        return first_made(held | {NOT + test for test in tests - held})

    always, usual = first_made(frozenset()), made_given(frozenset())
    if always and (always == usual or phase == "read"):
        return {always: ALWAYS}
    found: dict[str, When] = {}
    for operation in candidates:
        ways = frozenset(held for held in may[operation] if held and made_given(held) == operation)
        # In a delete, such calls clear the way for the usual one.
        if ways and operation != usual and not (usual and phase == "delete"):
            found[operation] = ways
    if phase == "read" and "." in type_name:
        return found  # A data source's arguments choose how it searches, and no way is the usual one.
    if not usual and not _ADOPTS.search(type_name):
        usual = _evident(phase, [operation for operation in candidates if operation not in found], may)
    if usual and (not found or _is_plain_way(phase, usual)):
        found[usual] = may[usual]
    return found


def detours(paths: Paths, phase: str, handlers: list[int], may: dict[str, When], operation: str) -> set[str]:
    """The tests that can lead a handler past its main call."""
    tests = paths.tests_in(handlers) - {EXISTS}

    def is_made_given(*held: str) -> bool:
        assumed = {NOT + test for test in (tests | {EXISTS}).difference(held)}
        return paths.must(handlers, operation, frozenset(assumed.union(held)))

    def tests_of(operations: Iterable[str]) -> set[str]:
        return {test for other in operations for held in may[other] for test in held}

    writes = [other for other in may if not iam.reads(other) and not iam.is_about_tags(other)]
    if not is_made_given():
        return tests_of(other for other in writes if phase == "create" and _VERBS[phase].match(iam.name_of(other)))
    # A delete may do nothing, but a create has to make the resource by another call.
    return {test for test in (tests & tests_of(writes) if phase == "create" else tests) if not is_made_given(test)}


def _is_plain_way(phase: str, operation: str) -> bool:
    """Whether a call is the rule, and the ways that attributes choose instead are the exceptions."""
    return iam.name_of(operation).startswith(phase.title())


def _evident(phase: str, candidates: list[str], may: dict[str, When]) -> str | None:
    """Loops and early returns hide from the analysis that a call is always made. Then the names have to say."""
    if any(":Enable" in operation and operation.replace(":Enable", ":Disable") in may for operation in candidates):
        return None  # An attribute's value says which of the two.
    if len(candidates) == 1:
        return candidates[0]
    if phase == "read":
        return None
    unguarded = [operation for operation in candidates if may[operation] == ALWAYS]
    if len(unguarded) == 1 and not any(_is_plain_way(phase, operation) for operation in candidates):
        return unguarded[0]
    plain = [operation for operation in candidates if _is_plain_way(phase, operation)]
    rivals = [operation for operation in candidates if plain and may[operation] == may[plain[0]] != ALWAYS]
    return plain[0] if plain and len(rivals) < 2 else None


def _candidates(type_name: str, phase: str, operations: Iterable[str]) -> list[str]:
    """The likeliest first. Between equals, the order of the calls decides."""
    is_tag = bool(re.search("_tags?$", type_name))
    fitting = [operation for operation in operations if is_tag or not iam.is_about_tags(operation)]
    if phase == "read":
        return fitting
    writes = [operation for operation in fitting if not iam.reads(operation)]
    if not writes and phase == "create":
        return fitting  # A resource that only waits for something is made by reading.
    onward = [operation for operation in writes if bool(_UNDOES.match(iam.name_of(operation))) == (phase == "delete")]
    typical = [operation for operation in writes if _VERBS[phase].match(iam.name_of(operation))]
    words = {word.removesuffix("s") for word in type_name.split("_")[1:]}
    words -= {iam.prefix_of(operation) for operation in writes}

    def distance(operation: str) -> tuple[int, bool, int]:
        name = iam.name_of(operation).lower()
        return -sum(len(word) for word in words if word in name), not _is_plain_way(phase, operation), len(name)

    return sorted(typical or onward or writes, key=distance)


def ways_to_create(type_name: str, operations: Iterable[str]) -> list[str]:
    """The calls of a create that may be the one that makes the resource."""
    return _candidates(type_name, "create", operations)
