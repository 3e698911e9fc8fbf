"""The provider's attributes, as it describes them to OpenTofu. Asking for them calls no cloud."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# conda-forge files the provider under Terraform's registry.
SOURCE = "registry.terraform.io/hashicorp/aws"
_KINDS = {"resource_schemas": "", "data_source_schemas": "data.", "ephemeral_resource_schemas": "ephemeral."}


@dataclass(frozen=True)
class Attribute:
    # The provider may fill it in, so a plan can have it unknown although nobody set it.
    is_computed: bool
    # The names of the arguments that hold text, this one and those nested in it.
    texts: frozenset[str]


Attributes = dict[str, Attribute]


def read(tofu: Path, plugins: Path) -> dict[str, Attributes]:
    with tempfile.TemporaryDirectory() as folder:
        configuration = {"terraform": {"required_providers": {"aws": {"source": SOURCE}}}}
        Path(folder, "main.tf.json").write_text(json.dumps(configuration))
        environment = os.environ | {"CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}
        for arguments in (["init", f"-plugin-dir={plugins}"], ["providers", "schema", "-json"]):
            run = subprocess.run([tofu, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    provider = json.loads(run.stdout)["provider_schemas"][SOURCE]
    return {
        prefix + name: _attributes(schema["block"])
        for kind, prefix in _KINDS.items()
        for name, schema in provider[kind].items()
    }


def _members(block: Any) -> dict[str, Any]:
    members: dict[str, Any] = block.get("attributes", {}) | block.get("block_types", {})
    return members


def _attributes(block: Any) -> Attributes:
    return {
        name: Attribute(member.get("computed", False), frozenset(_texts(name, member)))
        for name, member in _members(block).items()
    }


def _texts(name: str, member: Any) -> Iterator[str]:
    if "block" not in member and not member.get("optional") and not member.get("required"):
        return
    if nested := member.get("block") or member.get("nested_type"):
        for inner_name, inner in _members(nested).items():
            yield from _texts(inner_name, inner)
    else:
        yield from _texts_of_type(name, member["type"])


def _texts_of_type(name: str, value_type: Any) -> Iterator[str]:
    match value_type:
        case "string":
            yield name
        case ["object", fields]:
            for inner_name, inner in fields.items():
                yield from _texts_of_type(inner_name, inner)
        case [_, element]:
            yield from _texts_of_type(name, element)
