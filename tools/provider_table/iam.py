"""AWS's table of actions, as data/aws-actions.zip holds it."""

import json
import re
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"

_READS = re.compile(r"(Batch|Admin)?(Describe|Get|List|Search|Lookup|Head|View|Read|Retrieve)|GET$")
_ADDS_TAGS = re.compile(r"Tag($|[A-Z])|(Add|Create|CreateOrUpdate|Put|Set|Change|Update)\w*(Tags|Tagging)($|To|For)")
_REMOVES_TAGS = re.compile(r"Un[tT]ag|(Remove|Delete)\w*(Tags|Tagging)($|From|For)")
_LISTS_TAGS = re.compile(r"(List|Get|Describe)\w*(Tags|Tagging)($|For|Of)")


@dataclass(frozen=True)
class Action:
    """An action, with the resource types that it takes and every condition key that it supports."""

    name: str
    types: frozenset[str]
    keys: frozenset[str]

    @property
    def takes_request_tags(self) -> bool:
        return "aws:RequestTag/${TagKey}" in self.keys


@cache
def service(prefix: str) -> dict[str, Action]:
    """A service's actions by their lower-case names, without the prefix. Empty for an unknown service."""
    with zipfile.ZipFile(DATA / "aws-actions.zip") as archive:
        if prefix not in archive.namelist():
            return {}
        table = json.loads(archive.read(prefix))
    actions = {}
    for name, own_keys, uses in table["actions"]:
        keys = own_keys + [key for _, _, use_keys in uses for key in use_keys]
        types = frozenset(use[0] for use in uses)
        actions[name.lower()] = Action(f"{prefix}:{name}", types, frozenset(table["keys"][key][0] for key in keys))
    return actions


def find(action: str) -> Action | None:
    prefix, _, name = action.strip().lower().partition(":")
    return service(prefix).get(name)


def prefix_of(call: str) -> str:
    return call.partition(":")[0]


def name_of(call: str) -> str:
    return call.partition(":")[2]


# AWS names operations and actions by the same conventions, so these take either.


def reads(call: str) -> bool:
    return bool(_READS.match(name_of(call)))


def adds_tags(call: str) -> bool:
    return bool(_ADDS_TAGS.match(name_of(call)))


def removes_tags(call: str) -> bool:
    return bool(_REMOVES_TAGS.match(name_of(call)))


def lists_tags(call: str) -> bool:
    return bool(_LISTS_TAGS.match(name_of(call)))


def is_about_tags(call: str) -> bool:
    return adds_tags(call) or removes_tags(call) or lists_tags(call)
