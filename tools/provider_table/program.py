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
    # The types whose read gets the tags along with the resource, so that the provider does not list them.
    reads_own_tags: set[str]


def read(path: Path) -> Program:
    binary = Binary(path)
    types = registrations(binary)
    roots = (function for entry in types.values() for handlers in entry.handlers.values() for function in handlers)
    graph = CallGraph(binary, roots, {entry.factory for entry in types.values()})
    flows = {f: flow_of(binary, f, graph.leads_to_sdk) for f in graph.leads_to_sdk - graph.operations.keys()}
    # `setTagsOut` is mostly inlined, but it always looks the tags up in the context by this key.
    key = binary.variables["tags.tagKey"]
    touches_tags = {function for function in graph.references if key in binary.addresses_in(function)}
    reads_own_tags = {
        name for name, entry in types.items() if touches_tags & graph.reachable(entry.handlers.get("read", []))
    }
    return Program(types, graph.operations, flows, {f: binary.name(f) for f in flows}, reads_own_tags)
