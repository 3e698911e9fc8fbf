"""Finds each type that the provider registers, and the functions that handle it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from .binary import Binary
from .machine import Machine
from .table import PHASES
from .values import STACK, Kind

_LIST = re.compile(r"service/(\w+)\.\(\*servicePackage\)\.(SDK|Framework|)(Resources|DataSources|EphemeralResources)")
_PREFIXES = {"Resources": "", "DataSources": "data.", "EphemeralResources": "ephemeral."}
# The fields of a registration, by offset.
_FACTORY, _TYPE_NAME, _TAGS = 0, 8, 40
_METHOD = re.compile(r"(service/\w+\.\(\*\w+\))\.(\w+)")
# These run once, on the state that a far older provider wrote.
_UPGRADES = re.compile(r"MigrateState|StateUpgrade")
# What runs besides the four handlers: while planning, and on import.
OTHER = "other"
# What the provider runs around the handlers of a type with transparent tags.
LIST_TAGS, UPDATE_TAGS = "list tags", "update tags"
_FRAMEWORK_METHODS = {phase.title(): phase for phase in PHASES} | {
    "Open": "read",
    "Renew": OTHER,
    "Close": OTHER,
    "ModifyPlan": OTHER,
    "ImportState": OTHER,
}


@dataclass
class Registration:
    package: str
    is_framework: bool
    factory: int
    # Whether the provider lists and updates the tags on the type's behalf, and as which kind of resource.
    has_transparent_tags: bool
    tagged_as: str
    handlers: dict[str, list[int]] = field(default_factory=dict)


def registrations(binary: Binary) -> dict[str, Registration]:
    found: dict[str, Registration] = {}
    for name, function in binary.addresses.items():
        if match := _LIST.fullmatch(name):
            for type_name, registration in _listed(binary, function, match[1], match[2] != "SDK"):
                found[_PREFIXES[match[3]] + type_name] = registration
    fields = {entry.factory: _fields(binary, entry.factory) for entry in found.values() if not entry.is_framework}
    phases = _phases_of_fields(binary, list(fields.values()))
    for entry in found.values():
        if entry.is_framework:
            entry.handlers = _framework_handlers(binary, entry.factory)
        else:
            entry.handlers = _sdk_handlers(binary, entry.factory, fields[entry.factory], phases)
        for role, method in ((LIST_TAGS, "ListTags"), (UPDATE_TAGS, "UpdateTags")):
            handler = binary.addresses.get(f"service/{entry.package}.(*servicePackage).{method}")
            if handler and entry.has_transparent_tags:
                entry.handlers[role] = [handler]
    return found


def _run_straight(binary: Binary, function: int) -> Machine:
    """Runs a function that only builds a value. Its branches are the garbage collector's, and can be ignored."""
    machine = Machine(binary, {}, [], follows_heap=True)
    for instruction in binary.instructions(function):
        machine.step(instruction)
    return machine


def _listed(binary: Binary, function: int, package: str, is_framework: bool) -> Iterator[tuple[str, Registration]]:
    machine = _run_straight(binary, function)
    for base in sorted({location[0] for location in machine.state if isinstance(location, tuple)} - {STACK}):
        name = machine.string((base, _TYPE_NAME), (base, _TYPE_NAME + 8))
        factory = binary.function_at(machine[base, _FACTORY].number)
        if name and factory:
            identifier, tagged_as = machine[base, _TAGS].text or ("", "")
            yield name, Registration(package, is_framework, factory, bool(identifier), tagged_as)


def _fields(binary: Binary, factory: int) -> dict[int, int]:
    """The functions in the `schema.Resource` that a factory makes, by offset."""
    machine = _run_straight(binary, factory)
    objects: dict[int, dict[int, int]] = defaultdict(dict)
    for location, value in machine.state.items():
        code = machine[value.base, 0] if value.kind is Kind.POINTER else value  # A closure starts with its code.
        if isinstance(location, tuple) and code.kind is Kind.STATIC and (function := binary.function_at(code.number)):
            objects[location[0]][location[1]] = function

    def handlers_in(fields: dict[int, int]) -> int:
        return sum(offset > 0 and _phase_by_name(binary, function) is not None for offset, function in fields.items())

    return max(objects.values(), key=handlers_in, default={})


def _phase_by_name(binary: Binary, function: int) -> str | None:
    match = re.search(r"^service/.*(Create|Read|Update|Delete)(-fm|\.func\d+)?$", binary.name(function))
    return match[1].lower() if match else None


def _phases_of_fields(binary: Binary, resources: list[dict[int, int]]) -> dict[int, str]:
    """Nearly every handler is named after its phase, which shows what each field of `schema.Resource` is for."""
    votes: dict[int, Counter[str | None]] = defaultdict(Counter)
    for fields in resources:
        for offset, function in fields.items():
            votes[offset][_phase_by_name(binary, function)] += 1
    return {offset: phase for offset, counts in votes.items() if (phase := counts.most_common(1)[0][0])}


def _sdk_handlers(binary: Binary, factory: int, fields: dict[int, int], phases: dict[int, str]) -> dict[str, list[int]]:
    handlers = {phases[offset]: [function] for offset, function in fields.items() if offset in phases}
    taken = {function for functions in handlers.values() for function in functions}
    for function in dict.fromkeys(binary.references(factory)):
        name = binary.name(function)
        if function not in taken and function != factory and name.startswith("service/") and not _UPGRADES.search(name):
            phase = _phase_by_name(binary, function)
            handlers.setdefault(phase if phase and phase not in handlers else OTHER, []).append(function)
    return handlers


def _framework_handlers(binary: Binary, factory: int) -> dict[str, list[int]]:
    """The factory returns an interface, whose table names the Go type."""
    handlers: dict[str, list[int]] = defaultdict(list)
    methods = [match for f in dict.fromkeys(binary.references(factory)) if (match := _METHOD.fullmatch(binary.name(f)))]
    for receiver in sorted({match[1] for match in methods if match[2] == "Schema"}):
        for method, phase in _FRAMEWORK_METHODS.items():
            if function := binary.addresses.get(f"{receiver}.{method}"):
                handlers[phase].append(function)
    # Types that share their handlers hand them an interface of private methods.
    for match in methods:
        if match[2][0].islower():
            handlers[match[2] if match[2] in PHASES else OTHER].append(binary.addresses[match[0]])
    return dict(handlers)
