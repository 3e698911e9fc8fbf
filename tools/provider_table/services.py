"""botocore's models of AWS's services, by the name of the Go SDK's package."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import botocore.loaders  # type: ignore[import-untyped]

_LOADER = botocore.loaders.Loader()
_DEEPEST_MEMBER = 5


@dataclass(frozen=True)
class Service:
    # What IAM may call the service, the likeliest first.
    names: tuple[str, ...]
    operations: dict[str, Any]
    shapes: dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    path: tuple[str, ...]
    documentation: str
    is_choice: bool


def _model(name: str) -> Any:
    return _LOADER.load_service_model(name, "service-2")


def _squeezed(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


@cache
def _names() -> dict[str, str]:
    return {_squeezed(name): name for name in _LOADER.list_available_services("service-2")}


@cache
def _names_by_id() -> dict[str, str]:
    """A Go package is named after the service's id. This loads every model, so it is the second resort."""
    return {_squeezed(_model(name)["metadata"]["serviceId"]): name for name in _names().values()}


@cache
def service(package: str) -> Service | None:
    """None for a service that AWS has shut down and botocore has dropped."""
    name = _names().get(package) or _names_by_id().get(package)
    if not name:
        return None
    model = _model(name)
    names = (model["metadata"].get("signingName"), model["metadata"].get("endpointPrefix"), name)
    return Service(tuple(filter(None, names)), model["operations"], model["shapes"])


def http_method(operation: str) -> str | None:
    package, _, name = operation.partition(":")
    found = service(package)
    return found.operations[name]["http"]["method"] if found and name in found.operations else None


def discovery(operation: str) -> str | None:
    """The operation by which the SDK has to find the endpoint of another first."""
    package, _, name = operation.partition(":")
    found = service(package)
    if not found or not found.operations.get(name, {}).get("endpointdiscovery", {}).get("required"):
        return None
    return next(f"{package}:{other}" for other, model in found.operations.items() if model.get("endpointoperation"))


@cache
def parameters(operation: str) -> list[Parameter]:
    """The members of an operation's request, and those nested in them."""
    package, _, name = operation.partition(":")
    found = service(package)
    if not found or "input" not in found.operations.get(name, {}):
        return []
    result = []
    todo: list[tuple[tuple[str, ...], Any]] = [((), found.operations[name]["input"])]
    for path, reference in todo:
        shape = found.shapes[reference["shape"]]
        while element := shape.get("member") or shape.get("value"):
            shape = found.shapes[element["shape"]]
        if path:
            result.append(Parameter(path, reference.get("documentation", ""), "enum" in shape))
        if len(path) < _DEEPEST_MEMBER:
            todo += [((*path, member), target) for member, target in shape.get("members", {}).items()]
    return result
