"""All that the table needs from the binary. Reading it is the slow step, so it can be kept between runs."""

from dataclasses import dataclass
from pathlib import Path

from .binary import Binary
from .callgraph import CallGraph
from .guards import Flow, flow_of
from .registry import Registration, registrations


@dataclass
class Program:
    types: dict[str, Registration]
    # By function: the operation of each of the SDK's, and the flow and the name of each that leads there.
    operations: dict[int, str]
    flows: dict[int, Flow]
    names: dict[int, str]
    # By type, the phases after which the provider has to list the tags.
    lists_tags_after: dict[str, list[str]]


def read(path: Path) -> Program:
    binary = Binary(path)
    types = registrations(binary)
    roots = (function for entry in types.values() for handlers in entry.handlers.values() for function in handlers)
    graph = CallGraph(binary, roots, {entry.factory for entry in types.values()})
    flows = {f: flow_of(binary, f, graph.leads_to_sdk) for f in graph.leads_to_sdk - graph.operations.keys()}
    # `setTagsOut` is mostly inlined, but it always looks the tags up in the context by this key.
    key = binary.variables["tags.tagKey"]
    touches_tags = {function for function in graph.references if key in binary.addresses_in(function)}
    lists_tags_after = {name: _phases_without_tags(entry, graph, touches_tags) for name, entry in types.items()}
    return Program(types, graph.operations, flows, {f: binary.name(f) for f in flows}, lists_tags_after)


def _phases_without_tags(entry: Registration, graph: CallGraph, touches_tags: set[int]) -> list[str]:
    read = entry.handlers.get("read", [])
    if not touches_tags & graph.reachable(read):
        return ["read"]
    # The SDK's creates and updates get the tags by ending in a read. The Plugin Framework keeps those of the plan.
    writes = [] if entry.is_framework else [phase for phase in ("create", "update") if phase in entry.handlers]
    return [phase for phase in writes if graph.reachable(entry.handlers[phase]).isdisjoint(read)]
