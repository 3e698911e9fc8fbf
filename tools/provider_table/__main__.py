"""Writes data/terraform-aws.zip. Run it with `make tables`, after data/cloudformation.zip is written."""

import argparse
import gc
import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from . import actions, iam, program, schema, table
from .calls import calls_of
from .paths import Paths
from .resource import Resource
from .table import Call

T = TypeVar("T")


def kept(cache: Path | None, name: str, make: Callable[[], T]) -> T:
    if not cache:
        return make()
    path = cache / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    value: T = pickle.loads(path.read_bytes())
    return value


def provider_in(plugins: Path) -> tuple[Path, str]:
    """The provider's binary and its version."""
    found = sorted(plugins.glob(f"{schema.SOURCE}/*/linux_amd64/terraform-provider-aws*"))
    if len(found) != 1:
        raise SystemExit(f"{plugins} holds {len(found)} AWS providers for x86-64 Linux: install one, from conda-forge")
    return found[0], found[0].parts[-3]


def resources(code: program.Program, paths: Paths, schemas: dict[str, schema.Attributes]) -> list[Resource]:
    if differing := code.types.keys() ^ schemas.keys():
        raise SystemExit(f"The binary and the schema differ in these types, so mend registry.py: {sorted(differing)}")
    found = []
    for name, registration in sorted(code.types.items()):
        operations = {
            role: {
                operation: when
                for operation, when in paths.may(handlers).items()
                if actions.needs_permission(operation)
            }
            for role, handlers in registration.handlers.items()
        }
        found.append(Resource(name, registration, schemas[name], code.lists_tags_after[name], operations))
    return found


def add_required(types: dict[str, list[Call]]) -> None:
    """What recordings show to be required is certain, whether or not the analysis found it."""
    for name, phases in json.loads((iam.DATA / "terraform-required.json").read_text("utf-8")).items():
        for phase, names in phases.items():
            for action in names:
                if name not in types or phase not in table.PHASES or not (found := iam.find(action)):
                    raise SystemExit(f"data/terraform-required.json: {name}, {phase} or {action} does not exist")
                types[name].append(Call(found.name, phase, certain=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tofu", type=Path, help="the OpenTofu program")
    parser.add_argument("plugins", type=Path, help="the plugins folder of conda-forge's terraform-provider-aws")
    parser.add_argument("--cache", type=Path, help="a folder that keeps what is read from the provider between runs")
    parser.add_argument("--out", type=Path, default=iam.DATA / "terraform-aws.zip")
    options = parser.parse_args()
    gc.disable()  # Millions of objects live to the end, and collecting only walks them again and again.

    binary, version = provider_in(options.plugins.resolve())
    schemas = kept(options.cache, "schema", lambda: schema.read(options.tofu.resolve(), options.plugins.resolve()))
    code = kept(options.cache, "program", lambda: program.read(binary))
    paths = Paths(code)
    types: dict[str, list[Call]] = {}
    unknown: set[str] = set()
    for resource in resources(code, paths, schemas):
        if not actions.can_be_checked(resource.registration.package):
            print(f"Left out {resource.name}, as exceptions.json says", file=sys.stderr)
            continue
        try:
            types[resource.name] = list(calls_of(resource, paths))
        except actions.UnknownAction as error:
            unknown.add(str(error))
    if unknown:
        listed = "\n  ".join(sorted(unknown))
        raise SystemExit(f"AWS's table has no action for these. Map or excuse them in exceptions.json:\n  {listed}")
    add_required(types)
    table.write(options.out, version, types)


if __name__ == "__main__":
    main()
