"""From an operation of the SDK to the IAM actions that authorize it.

exceptions.json holds what the names do not give away, inferred from each service's API and AWS's table:
- `prefixes`: IAM's prefix for a package, where botocore has no name that AWS's table knows.
- `prefixes_by_type`: the prefix for a type that reaches another service through S3's API.
- `renamed`: an operation's own action, and after it any that some requests need besides or instead.
- `need_no_permission` and `unchecked_packages`: what is excused from having an action, and why.
"""

import json
from pathlib import Path

from . import iam, services

_EXCEPTIONS = json.loads(Path(__file__).with_name("exceptions.json").read_text("utf-8"))


class UnknownAction(Exception):
    pass


def can_be_checked(package: str) -> bool:
    return package not in _EXCEPTIONS["unchecked_packages"]


def needs_permission(operation: str) -> bool:
    return operation not in _EXCEPTIONS["need_no_permission"]


def _prefix(package: str) -> str:
    service = services.service(package)
    names = (_EXCEPTIONS["prefixes"].get(package, ""), *(service.names if service else ()), package)
    return next((name for name in names if iam.service(name)), package)


def authorizing(type_name: str, operation: str) -> list[iam.Action]:
    """The operation's own action comes first."""
    package, _, name = operation.partition(":")
    own_prefix = _EXCEPTIONS["prefixes_by_type"].get(type_name) if package.startswith("s3") else None
    prefix = own_prefix or _prefix(package)
    if prefix == "apigateway":
        name = services.http_method(operation) or name
    names = _EXCEPTIONS["renamed"].get(f"{own_prefix or package}:{iam.name_of(operation)}", f"{prefix}:{name}")
    actions = []
    for action in names.split():
        if not (found := iam.find(action)):
            raise UnknownAction(f"{operation} (as {action})")
        actions.append(found)
    return actions
