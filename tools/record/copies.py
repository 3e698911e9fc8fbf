"""A configuration and a state that hold many copies of each recorded resource, none depending on another.

OpenTofu skips whatever depends on a failure, and most copies are meant to fail.
"""

import json
import re
from pathlib import Path
from typing import Any

# This holds for a file as `tofu fmt` leaves it, whose resources have no count, for_each or depends_on.
BLOCK = re.compile(
    r'^(?P<head>(?P<kind>\w+)(?: "(?P<type>\w+)" "\w+")? \{\n)(?P<body>.*?)^\}\n', re.MULTILINE | re.DOTALL
)
REFERENCE = re.compile(r"\b(data\.)?aws_\w+\.\w+")


def type_name(kind: str, name: str) -> str:
    return f"data.{name}" if kind == "data" else name


def write_configuration(folder: Path, source: str, state: dict[str, Any], copies: dict[str, int]) -> None:
    """A reference becomes the value that it had in the recording."""
    values = {
        f"{type_name(resource['mode'], resource['type'])}.{resource['name']}": resource["instances"][0]["attributes"]
        for resource in state["resources"]
    }
    blocks = ['locals {\n  recorded = jsondecode(file("recorded.json"))\n}\n']
    for block in BLOCK.finditer(source):
        body = REFERENCE.sub(r'local.recorded["\g<0>"]', block["body"])
        if block["kind"] == "locals":
            blocks.append(f"{block['head']}{body}}}\n")
        elif count := copies.get(type_name(block["kind"], block["type"])):
            blocks.append(f"{block['head']}  count = {count}\n{body}}}\n")
    (folder / "recorded.json").write_text(json.dumps(values))
    (folder / "main.tf").write_text("\n".join(blocks))


def write_state(folder: Path, state: dict[str, Any], copies: dict[str, int]) -> None:
    resources = []
    for resource in state["resources"]:
        if resource["mode"] == "managed" and (count := copies.get(resource["type"])):
            original = resource["instances"][0] | {"dependencies": []}
            resources.append(resource | {"instances": [original | {"index_key": index} for index in range(count)]})
    (folder / "terraform.tfstate").write_text(json.dumps(state | {"resources": resources}))
