"""The calls that the provider makes for a type's tags, and the action that AWS asks for when a create carries them."""

import re
from collections.abc import Iterable, Iterator

from . import handlers, iam, services
from .registry import LIST_TAGS, UPDATE_TAGS
from .resource import Resource
from .table import ALWAYS, Call, When, any_of, both

SET, CHANGED, REMOVED = any_of("set:tags_all"), any_of("changed:tags_all"), any_of("removed:tags_all")

_TAGS_PARAMETER = re.compile(r"\w*Tags|tags|[tT]ag(s?List|s?Map|Specifications?|Set|ging)")
# The provider's names for a kind of resource, where the operations use another.
_NOUNS = {
    "BucketObject": "Object",
    "Database": "RelationalDatabase",
    "DirectoryBucket": "Resource",
    "LB": "LoadBalancer",
    "ObjectCopy": "Object",
    "OIDCProvider": "OpenIDConnectProvider",
    "ServiceLinkedRole": "Role",
    "VirtualMFADevice": "MFADevice",
}


def _own(resource: Resource, role: str) -> list[str]:
    """A package's tagging functions may switch on the kind of resource, so each kind keeps the calls named for it."""
    operations = list(resource.may(role))
    if not (kind := resource.registration.tagged_as):
        return operations
    noun = _NOUNS.get(kind, kind)
    named = [operation for operation in operations if re.search(f"[a-z]{noun}(s|Tags|Tagging)?$", operation)]
    general = [operation for operation in operations if operation.endswith("Resource")]
    # S3 tries the general calls on a bucket before its own.
    return (general if kind == "Bucket" else []) + named or general or operations


def transparent_calls(resource: Resource) -> Iterator[Call]:
    for phase in resource.lists_tags_after:
        for operation in _own(resource, LIST_TAGS):
            yield from resource.calls(operation, phase, ALWAYS)
    if resource.has_tags:
        for operation in _own(resource, UPDATE_TAGS):
            when = REMOVED if iam.removes_tags(operation) else CHANGED
            yield from resource.calls(operation, "update", when, tags=iam.adds_tags(operation))


def guard(resource: Resource, phase: str, operation: str, when: When) -> When:
    """A handler's own tagging calls depend on comparing two maps, which the analysis does not follow."""
    if not resource.has_tags or not (iam.adds_tags(operation) or iam.removes_tags(operation)):
        return when
    holders = [name for name, attribute in resource.attributes.items() if _holds_tags(attribute.texts - {"tags_all"})]
    others = [name for name in holders if name != "tags"]
    if phase == "create" and iam.adds_tags(operation):
        return both(when, SET | any_of(*(f"set:{name}" for name in others)))
    if phase == "create" and not resource.name.startswith("aws_default_"):
        return frozenset()  # What is new has no tags to remove.
    return when


def _holds_tags(names: Iterable[str]) -> bool:
    return any(re.search("(^|_)tags?$", name) for name in names)


def _tag_parameters(operation: str) -> list[tuple[str, ...]]:
    paths = (parameter.path for parameter in services.parameters(operation))
    return [path for path in paths if len(path) < 3 and _TAGS_PARAMETER.fullmatch(path[-1])]


def carries_tags(resource: Resource, operation: str) -> bool:
    takes_tags = bool(_tag_parameters(operation)) or resource.action(operation).takes_request_tags
    return (resource.has_tags or "tag" in resource.attributes) and takes_tags and not iam.reads(operation)


def implied_calls(resource: Resource, operation: str, when: When, sure: When) -> Iterator[Call]:
    """Tagging on creation. `when` the create call may be made, and where it is `sure` to be."""
    create = resource.action(operation)
    tagged = SET if resource.has_tags else any_of("set:tag")
    adders = _adders(resource, create)
    for adder in adders:
        yield Call(adder.name, "create", both(when, tagged), tags=True)
    if len(adders) == 1 and resource.has_tags and _is_required(operation, create, adders[0]):
        yield Call(adders[0].name, "create", both(sure, tagged), certain=True, tags=True)


def _adders(resource: Resource, create: iam.Action) -> list[iam.Action]:
    """The actions that tag this type later, or else those of the service that take the same kind of resource."""
    for operations in (_own(resource, UPDATE_TAGS), resource.may("update"), resource.may("create")):
        if found := [resource.action(operation) for operation in operations if iam.adds_tags(operation)]:
            return found
    every = [action for action in iam.service(iam.prefix_of(create.name)).values() if iam.adds_tags(action.name)]
    return [action for action in every if len(every) == 1 or action.types & create.types]


def _is_required(operation: str, create: iam.Action, adder: iam.Action) -> bool:
    """The request has tags of its own, both actions take them as a condition, and CloudFormation asks for both."""
    return (
        any(len(path) == 1 for path in _tag_parameters(operation))
        and create.takes_request_tags
        and adder.takes_request_tags
        and adder.name in (handlers.listed_with(create.name) or ())
    )
