"""Writes data/cloudformation.zip from the handler permissions in cfn-lint's schemas. Run it with `make tables`.

A handler lists all that it may ever call. Its main call is inferred from the names, and only that one is certain.
A type without handlers is left out, so that it is reported as unknown.
"""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from provider_table import iam, table
from provider_table.table import Call

# The verbs of a handler's main call, the likeliest first. An update has none: its calls depend on what changes.
MAIN_VERBS = {
    "create": ("Create", "Run", "Allocate", "Register", "Request", "Put", "Add", "Associate", "Attach", "Authorize"),
    "read": ("Describe", "Get", "BatchGet"),
    "delete": ("Delete", "Terminate", "Release", "Deregister", "Remove", "Disassociate", "Detach", "Revoke"),
}

# The calls that create, read and delete a type, where the names do not give them away.
# Inferred from each service's API.
MAIN_CALLS = {
    "AWS::EC2::EIP": ("ec2:AllocateAddress", "ec2:DescribeAddresses", "ec2:ReleaseAddress"),
    "AWS::EC2::SubnetRouteTableAssociation": (
        "ec2:AssociateRouteTable",
        "ec2:DescribeRouteTables",
        "ec2:DisassociateRouteTable",
    ),
    "AWS::IAM::ManagedPolicy": ("iam:CreatePolicy", "iam:GetPolicy", "iam:DeletePolicy"),
    "AWS::IAM::OIDCProvider": (
        "iam:CreateOpenIDConnectProvider",
        "iam:GetOpenIDConnectProvider",
        "iam:DeleteOpenIDConnectProvider",
    ),
    "AWS::KMS::Key": ("kms:CreateKey", "kms:DescribeKey", "kms:ScheduleKeyDeletion"),
    "AWS::KMS::ReplicaKey": ("kms:ReplicateKey", "kms:DescribeKey", "kms:ScheduleKeyDeletion"),
    "AWS::Lambda::Version": ("lambda:PublishVersion", "lambda:GetFunctionConfiguration", "lambda:DeleteFunction"),
    "AWS::SNS::Subscription": ("sns:Subscribe", "sns:GetSubscriptionAttributes", "sns:Unsubscribe"),
}

# CloudFormation keeps these to itself.
WITHOUT_CALLS = ("AWS::CloudFormation::WaitCondition", "AWS::CloudFormation::WaitConditionHandle")


def schemas() -> dict[str, Any]:
    """Every type's schema: us-east-1's, or else that of the first region that has the type."""
    folder = Path(str(distribution("cfn-lint").locate_file("cfnlint/data/schemas")))
    files: dict[str, str] = {}
    for region in sorted(folder.glob("providers/*.json"), key=lambda path: (path.stem != "us-east-1", path.stem)):
        files = json.loads(region.read_text("utf-8")) | files
    return {name: json.loads((folder / f"resources/{file}.json").read_text("utf-8")) for name, file in files.items()}


def main_call(type_name: str, phase: str, actions: list[str]) -> str | None:
    if type_name in MAIN_CALLS:
        return MAIN_CALLS[type_name][list(MAIN_VERBS).index(phase)]
    noun = type_name.rpartition("::")[2].lower()
    candidates = [
        action
        for action in actions
        if iam.reads(action) == (phase == "read") and not iam.is_about_tags(action)
        if type_name.startswith("AWS::IAM::") or iam.prefix_of(action) != "iam"
    ]
    if len(candidates) == 1:
        return candidates[0]
    if phase == "create" and any(re.match(f"(restore|import|copy){noun}", iam.name_of(a).lower()) for a in candidates):
        return None  # There are other ways to make one, and the properties choose between them.
    for ending in ("", r"(s|es|v2|attributes)"):
        for verb in MAIN_VERBS[phase]:
            named = [a for a in candidates if re.fullmatch(verb.lower() + noun + ending, iam.name_of(a).lower())]
            if len(named) == 1:
                return named[0]
    # The API may qualify the noun, as in CreateDBProxy for a Proxy, or shorten it.
    for verb in MAIN_VERBS[phase]:
        objects = {a: iam.name_of(a).removeprefix(verb).lower() for a in candidates if iam.name_of(a).startswith(verb)}
        named = [action for action, thing in objects.items() if thing.endswith(noun) or noun.endswith(thing)]
        if named:
            return named[0] if len(named) == 1 else None
    rest_verb = {"create": "apigateway:POST", "read": "apigateway:GET", "delete": "apigateway:DELETE"}[phase]
    return rest_verb if rest_verb in candidates and type_name.startswith("AWS::ApiGateway") else None


def permissions(schema: Any, phase: str) -> list[str]:
    """A handler's permissions, spelled as AWS's table spells those that it has."""
    names = schema["handlers"].get(phase, {}).get("permissions", [])
    return sorted({action.name if (action := iam.find(name)) else name for name in names if name})


def can_be_judged(type_name: str, schema: Any) -> bool:
    """Without the action that makes it, a type would pass on its lesser calls alone."""
    names = permissions(schema, "create")
    main = main_call(type_name, "create", names)
    if main:
        return iam.find(main) is not None
    return any(iam.find(name) and not iam.reads(name) and iam.prefix_of(name) != "iam" for name in names) or (
        bool(names) and all(map(iam.find, names))
    )


def calls(type_name: str, schema: Any) -> Iterator[Call]:
    tagging = schema.get("tagging", {})
    tags = tagging.get("tagProperty", "/properties/Tags").removeprefix("/properties/").replace("/", ".")
    has_tags = tags.partition(".")[0] in schema.get("properties", {})
    for phase in table.PHASES:
        main = main_call(type_name, phase, permissions(schema, phase)) if phase in MAIN_VERBS else None
        for action in filter(iam.find, permissions(schema, phase)):
            when = table.ALWAYS
            if has_tags and (iam.adds_tags(action) or iam.removes_tags(action)):
                when = table.any_of(f"changed:{tags}" if phase == "update" else f"set:{tags}")
            yield Call(action, phase, when, certain=action == main)


def main() -> None:
    handled = {name: schema for name, schema in schemas().items() if "handlers" in schema}
    types = {name: list(calls(name, schema)) for name, schema in handled.items() if can_be_judged(name, schema)}
    left_out = handled.keys() - types.keys()
    names = {name for schema in handled.values() for phase in table.PHASES for name in permissions(schema, phase)}
    unknown = {name for name in names if not iam.find(name)}
    types |= {name: [] for name in WITHOUT_CALLS}
    table.write(iam.DATA / "cloudformation.zip", version("cfn-lint"), types)
    print(f"Dropped {len(unknown)} names that AWS's table lacks:", *sorted(unknown), sep="\n  ", file=sys.stderr)
    print(f"Left out {len(left_out)} types that they create:", *sorted(left_out), sep="\n  ", file=sys.stderr)


if __name__ == "__main__":
    main()
