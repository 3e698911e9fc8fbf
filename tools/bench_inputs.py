"""The files that `bench_files.py` runs on. Each function writes one input, of a given size, into a folder."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
ACCOUNT = "111122223333"
# Together they make an EKS cluster with its nodes, roles for pods, buckets, queues and topics.
PLANS = [
    "terraform/roles-plan.json",
    *(f"recordings/{name}/plan.json.gz" for name in ["cluster", "storage", "messaging"]),
]
NAMING_ATTRIBUTES = ["name", "bucket", "identifier", "cluster_identifier", "function_name"]

Json = dict[str, Any]


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, separators=(",", ":")))


def policy(*grants: tuple[object, object]) -> Json:
    statements = [{"Effect": "Allow", "Action": action, "Resource": resource} for action, resource in grants]
    return {"Version": "2012-10-17", "Statement": statements}


def role(name: str, document: Json) -> Json:
    return {
        "RoleName": name,
        "Arn": f"arn:aws:iam::{ACCOUNT}:role/{name}",
        "RolePolicyList": [{"PolicyName": "own", "PolicyDocument": document}],
    }


def holders(folder: Path) -> None:
    """What most rows are checked against: all, nothing that they need, and an account with a role for each."""
    everything, nothing = policy(("*", "*")), policy(("sqs:ListQueues", "*"))
    write(folder / "admin.json", everything)
    write(folder / "nothing.json", nothing)
    roles = [role("deployer", everything), role("bystander", nothing)]
    write(folder / "deployer.json", {"UserDetailList": [], "RoleDetailList": roles})


def demo_account() -> str:
    return (FIXTURES / "demo/account.json").read_text()


def export(folder: Path, roles: int) -> None:
    account = json.loads(demo_account())
    for number in range(roles):
        grants = [(["s3:GetObject", "s3:PutObject"], f"arn:aws:s3:::bucket-{number}-{own}/*") for own in range(8)]
        account["RoleDetailList"].append(role(f"role-{number}", policy(*grants)))
    write(folder / "account.json", json.dumps(account, indent=1))


def exports(folder: Path, count: int) -> None:
    account = demo_account()
    for number in range(100_000, 100_000 + count):
        write(folder / f"accounts/{number:012}.json", account.replace(ACCOUNT, f"{number:012}"))


def statements(folder: Path, count: int) -> None:
    grants = [("ec2:*", f"arn:aws:ec2:*:*:instance/i-{number:x}") for number in range(count)]
    write(folder / "policy.json", policy(*grants))


def bucket(number: int) -> str:
    head = "---\napiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\n"
    return f"{head}metadata: {{name: b{number}}}\nspec: {{name: b{number}}}\n"


def buckets(folder: Path, count: int) -> None:
    write(folder / "manifests.yaml", "".join(map(bucket, range(count))))


def config_map(number: int, keys: int) -> str:
    data = "".join(f"  key-{key}: value-{number}-{key}\n" for key in range(keys))
    return (
        f"---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings-{number}\n  namespace: shop\ndata:\n{data}"
    )


def config_maps(folder: Path, megabytes: int, keys: int) -> None:
    documents, size = [bucket(0)], 0
    while size < megabytes * 10**6:
        documents.append(config_map(len(documents), keys))
        size += len(documents[-1])
    write(folder / "manifests.yaml", "".join(documents))


def service_accounts(folder: Path, count: int) -> None:
    manifests = (
        f"---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {{name: external-dns, namespace: n{number}, "
        f"annotations: {{eks.amazonaws.com/role-arn: 'arn:aws:iam::{ACCOUNT}:role/r{number}'}}}}\n"
        for number in range(count)
    )
    write(folder / "manifests.yaml", "".join(manifests))
    roles = [role(f"r{number}", policy(("*", "*"))) for number in range(count)]
    write(folder / "account.json", {"UserDetailList": [], "RoleDetailList": roles})


def guid(number: int) -> str:
    return f"{number:08x}-0000-4000-8000-000000000001"


def role_assignments(folder: Path, count: int) -> None:
    """Each is Reader on a resource group of its own, for one of ten principals."""
    kind, subscription = "Microsoft.Authorization/roleAssignments", f"/subscriptions/{guid(99)}"
    reader = f"{subscription}/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
    rows = [
        {
            "id": f"{subscription}/resourceGroups/group-{number}/providers/{kind}/{guid(number)}",
            "name": guid(number),
            "type": kind,
            "scope": f"{subscription}/resourceGroups/group-{number}",
            "principalId": guid(number % 10),
            "principalType": "ServicePrincipal",
            "roleDefinitionId": reader,
        }
        for number in range(count)
    ]
    write(folder / "rows.json", rows)


def clusters(folder: Path, count: int) -> None:
    """AKS clusters with virtual nodes, each with its own network, identities and role assignments."""
    source = FIXTURES / "azure/virtual-nodes"
    for name, text in [
        ("clusters.json", f"[{(source / 'cluster.json').read_text()}]"),
        ("rows.json", (source / "assignments.json").read_text()),
    ]:
        copies = (
            re.sub(r"shop|hub", rf"\g<0>{number}", text).replace("-0000-4000-", f"-{number:04x}-4000-")
            for number in range(count)
        )
        write(folder / name, [entry for copy in copies for entry in json.loads(copy)])


def deployment(number: int) -> str:
    return f"""apiVersion: apps/v1
kind: Deployment
metadata:
  name: service-{number}
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels: {{app: service-{number}}}
  template:
    metadata:
      labels: {{app: service-{number}}}
    spec:
      containers:
        - name: main
          image: example.com/shop/service-{number}:1.4.2
          ports:
            - containerPort: 8080
          envFrom:
            - configMapRef: {{name: settings-{number}}}
"""


def repository(folder: Path, files: int) -> None:
    """Twenty files to a service: 4 kB sources, a Deployment, and a ConfigMap or in one of ten a Bucket."""
    source = "".join(f"func handle{line}(w Writer, r *Request) {{ serve(w, r, {line}) }}\n" for line in range(70))
    for number in range(files // 20):
        service = folder / f"repository/teams/team-{number // 50}/service-{number}"
        write(service / "deploy/deployment.yaml", deployment(number))
        write(service / "deploy/backing.yaml", config_map(number, 10) if number % 10 else bucket(number))
        for file in range(18):
            write(service / f"src/file-{file}.go", source)


def overlays(folder: Path, count: int) -> None:
    """Each puts a base of 500 Deployments and a Bucket into a namespace of its own."""
    write(folder / "repository/base/kustomization.yaml", "resources: [all.yaml]")
    write(folder / "repository/base/all.yaml", "---\n".join(map(deployment, range(500))) + bucket(0))
    for number in range(count):
        write(folder / f"repository/{number}/kustomization.yaml", f"resources: [../base]\nnamespace: n{number}")


def read_plan(path: Path) -> Json:
    content = path.read_bytes()
    whole: Json = json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)
    return whole


def resources_in(module: Json) -> Iterator[Json]:
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from resources_in(child)


def in_module(entries: list[Json], module: str, names: set[str], suffix: str) -> list[Json]:
    """The entries as a module instance has them, in which every name has a suffix."""
    quoted = re.compile('"(' + "|".join(map(re.escape, sorted(names))) + ')"(?!:)')
    moved = []
    for entry in entries:
        values = {key: entry[key] for key in ("values", "change") if key in entry}
        renamed = json.loads(quoted.sub(rf'"\1{suffix}"', json.dumps(values)))
        moved.append(entry | renamed | {"address": f"{module}.{entry['address']}"})
    return moved


def plan(folder: Path, resources: int, parts: list[str] = PLANS) -> None:
    """Each part is a module, with as many instances as it takes."""
    plans = [read_plan(FIXTURES / part) for part in parts]
    copies = round(resources / sum(len(part["resource_changes"]) for part in plans))
    changes, planned, prior, calls = [], [], [], {}
    for place, part in enumerate(plans):
        calls[f"part{place}"] = {"source": f"./part{place}", "module": part["configuration"]["root_module"]}
        after = list(resources_in(part["planned_values"]["root_module"]))
        before = list(resources_in(part.get("prior_state", {}).get("values", {}).get("root_module", {})))
        named = (entry.get("values", {}).get(key) for entry in after for key in NAMING_ATTRIBUTES)
        names = {name for name in named if name and isinstance(name, str)}
        for copy in range(copies):
            module, suffix = f"module.part{place}[{copy}]", f"-{copy}"
            changes += in_module(part["resource_changes"], module, names, suffix)
            planned.append({"address": module, "resources": in_module(after, module, names, suffix)})
            prior.append({"address": module, "resources": in_module(before, module, names, suffix)})
    whole = plans[0] | {
        "planned_values": {"root_module": {"child_modules": planned}},
        "resource_changes": changes,
        "prior_state": {"values": {"root_module": {"child_modules": prior}}},
        "configuration": plans[0]["configuration"] | {"root_module": {"module_calls": calls}},
    }
    write(folder / "plan.json", whole)


def loose_attachments(folder: Path, count: int) -> None:
    """A plan of roles for pods, each with a policy and an attachment whose role comes through a local value."""
    trust = {"Effect": "Allow", "Action": "sts:*", "Principal": {"Service": "pods.eks.amazonaws.com"}}
    changes = []
    for number in range(count):
        zone = policy(("route53:*", f"arn:aws:route53:::hostedzone/Z{number}"))
        pod = {"cluster_name": "prod", "namespace": f"n{number}", "service_account": "external-dns"}
        resources: dict[str, tuple[Json, list[str]]] = {
            "aws_iam_role": ({"name": f"r{number}", "assume_role_policy": json.dumps({"Statement": [trust]})}, ["arn"]),
            "aws_iam_policy": ({"name": f"p{number}", "policy": json.dumps(zone)}, ["arn"]),
            "aws_iam_role_policy_attachment": ({}, ["role", "policy_arn"]),
            "aws_eks_pod_identity_association": (pod, ["role_arn"]),
        }
        for kind, (after, unknown) in resources.items():
            change = {"actions": ["create"], "after": after, "after_unknown": dict.fromkeys(unknown, True)}
            changes.append(block(kind) | {"address": f"{kind}.it[{number}]", "index": number, "change": change})
    references = {
        "aws_iam_role": {},
        "aws_iam_policy": {},
        "aws_iam_role_policy_attachment": {"role": "local.roles", "policy_arn": "aws_iam_policy.it"},
        "aws_eks_pod_identity_association": {"role_arn": "aws_iam_role.it"},
    }
    blocks = [
        block(kind) | {"expressions": {key: {"references": [to, "count.index"]} for key, to in own.items()}}
        for kind, own in references.items()
    ]
    configuration = {"root_module": {"resources": blocks}}
    write(folder / "plan.json", {"format_version": "1.2", "resource_changes": changes, "configuration": configuration})


def block(kind: str) -> Json:
    return {"address": f"{kind}.it", "mode": "managed", "type": kind, "name": "it"}


def stack(folder: Path, queues: int) -> None:
    resources = {
        f"Queue{number}": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": f"queue-{number}"}}
        for number in range(queues)
    }
    write(folder / "stack.json", {"AWSTemplateFormatVersion": "2010-09-09", "Resources": resources})


def values(folder: Path, count: int) -> None:
    """One object of the shortest entries, which take the most memory for their size."""
    entries = "".join(f"  k{number}: v\n" for number in range(count))
    write(folder / "manifests.yaml", f"{bucket(0)}---\napiVersion: example.com/v1\nkind: Table\nspec:\n{entries}")


def documents(folder: Path, count: int) -> None:
    services = (f"---\napiVersion: v1\nkind: Service\nmetadata: {{name: s{number}}}\n" for number in range(count - 1))
    write(folder / "manifests.yaml", bucket(0) + "".join(services))
