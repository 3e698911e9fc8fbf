"""Lists the AWS calls of upstream checkouts that the catalog lacks, and their new role or key fields.

Run it with `make drift CHECKOUTS=DIR`. It reads Go source as text: it fetches, builds and runs nothing of upstream's.
It exits 1 if there is something to look at, and 2 if it could not look.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / "data" / "upstream"

# A checkout is known by the module in its go.mod, whatever its folder is called.
ACK_MODULE = re.compile(r"github\.com/(aws-controllers-k8s/(\w+)-controller)")
MODULES = {
    "github.com/aws/karpenter-provider-aws": ("karpenter", "aws/karpenter-provider-aws"),
    "github.com/kubernetes-sigs/aws-ebs-csi-driver": ("ebs-csi", "kubernetes-sigs/aws-ebs-csi-driver"),
    "github.com/kubernetes-sigs/aws-efs-csi-driver": ("efs-csi", "kubernetes-sigs/aws-efs-csi-driver"),
    "sigs.k8s.io/aws-load-balancer-controller": (
        "aws-load-balancer-controller",
        "kubernetes-sigs/aws-load-balancer-controller",
    ),
    "sigs.k8s.io/cluster-api-provider-aws": ("capa", "kubernetes-sigs/cluster-api-provider-aws"),
}
# Folders whose code does not run in the controller's pod.
NOT_SHIPPED = re.compile(r"\..*|clusterawsadm|docs|fake|hack|kwok|mocks?|mock_.*|tests?|testutil|tools|vendor")

# Literals are matched too, so that a `//` in one starts no comment.
COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)
IMPORT = re.compile(r'^(?:import)?[ \t]*(?:(\w+)[ \t]+)?"([\w.-]+/[\w./-]+)"[ \t]*$', re.MULTILINE)
SDK_PACKAGE = re.compile(r"github\.com/aws/aws-sdk-go(?:-v2)?/service/(\w+)")
# Clients go by many names and sit behind wrappers, but every call needs a request, whose type names the operation.
REQUEST = re.compile(r"\b(\w+)\.([A-Z]\w*)Input\{|(?:\bnew\(|\bvar \w+ )(\w+)\.([A-Z]\w*)Input\b")
# ACK's client always has this name, which also finds a call whose request is nil.
ACK_CALL = re.compile(r"\bsdkapi\.(?!Options\()([A-Z]\w*?)(?:WithContext)?\(")
STRUCT = re.compile(r"^type (\w+) struct \{ *\n(.*?)^\}", re.MULTILINE | re.DOTALL)
MEMBER = re.compile(r'^\t(?:\w+ +)?(?:\*|\[\]|map\[\w+\])*([\w.]+) +`[^`]*\bjson:"([^",]*)', re.MULTILINE)
ROLE_OR_KEY = re.compile(r"role|instanceProfile|kms|encryptionKey|keyARN|keyID", re.IGNORECASE)


class Unusable(Exception):
    """What was given cannot be compared."""


@dataclass(frozen=True)
class Source:
    path: Path
    """From the root of the checkout."""
    text: str
    """Without comments, on the same lines."""
    imports: dict[str, str]


@dataclass(frozen=True)
class Checkout:
    workload: str
    repository: str
    commit: str | None
    calls: dict[str, str]
    """`package:Operation`, and the first place that makes it."""
    fields: set[str]
    """`Kind spec.path`."""


def read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def sources(root: Path) -> Iterator[Source]:
    for folder, children, names in os.walk(root):
        children[:] = sorted(child for child in children if not NOT_SHIPPED.fullmatch(child))
        for name in sorted(names):
            if name.endswith(".go") and not name.endswith(("_test.go", "_mocks.go")):
                path = Path(folder, name)
                text = COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), read(path))
                imports = {alias or package.rpartition("/")[2]: package for alias, package in IMPORT.findall(text)}
                yield Source(path.relative_to(root), text, imports)


def calls(files: list[Source]) -> dict[str, str]:
    found: dict[str, str] = {}
    ack_package = next((file.imports.get("svcsdk", "") for file in files if file.path.name == "sdk.go"), "")
    for file in files:
        uses = [(file.imports.get(use[1] or use[3], ""), use[2] or use[4], use) for use in REQUEST.finditer(file.text)]
        uses += [(ack_package, use[1], use) for use in ACK_CALL.finditer(file.text)]
        for package, operation, use in uses:
            if service := SDK_PACKAGE.fullmatch(package):
                line = file.text.count("\n", 0, use.start()) + 1
                found.setdefault(f"{service[1]}:{operation}", f"{file.path.as_posix()}:{line}")
    return found


def role_and_key_fields(module: str, files: list[Source]) -> set[str]:
    """Text fields of each kind's spec, by their names. ACK's `…Ref` twins are left out."""
    structs: dict[str, list[tuple[str, str]]] = {}
    for file in files:
        package = f"{module}/{file.path.parent.as_posix()}"
        for name, body in STRUCT.findall(file.text):
            members = structs.setdefault(f"{package}.{name}", [])
            for member_type, key in MEMBER.findall(body):
                alias, _, bare = member_type.rpartition(".")
                members.append((key, f"{file.imports.get(alias, package)}.{bare}"))

    def texts(struct: str, path: str, within: frozenset[str]) -> Iterator[str]:
        for key, member_type in structs[struct]:
            # An embedded struct has no key of its own.
            below = f"{path}.{key}" if key else path
            if member_type.endswith(".string") and ROLE_OR_KEY.search(key):
                yield below
            elif member_type in structs and member_type not in within:
                yield from texts(member_type, below, within | {member_type})

    return {
        f"{struct.rpartition('.')[2]} {path}"
        for struct, members in structs.items()
        if any(member_type.endswith(".TypeMeta") for _, member_type in members)
        for key, spec in members
        if key == "spec" and spec in structs
        for path in texts(spec, "spec", frozenset())
    }


def commit(root: Path) -> str | None:
    git = root / ".git"
    if git.is_file():
        git = root / read(git).removeprefix("gitdir:").strip()
    head = read(git / "HEAD").strip()
    if head.startswith("ref: "):
        ref = head.removeprefix("ref: ")
        common = git / read(git / "commondir").strip()
        packed = (line.split()[0] for line in read(common / "packed-refs").splitlines() if line.endswith(f" {ref}"))
        head = read(common / ref).strip() or next(packed, "")
    return head if re.fullmatch(r"[0-9a-f]{40}", head) else None


def checkout(root: Path) -> Checkout | None:
    declared = re.search(r"^module\s+(\S+)", read(root / "go.mod"), re.MULTILINE)
    module = declared[1] if declared else ""
    unversioned = re.sub(r"/v\d+$", "", module)
    if ack := ACK_MODULE.fullmatch(unversioned):
        workload, repository = f"ack-{ack[2]}", ack[1]
    elif unversioned in MODULES:
        workload, repository = MODULES[unversioned]
    else:
        return None
    files = list(sources(root))
    fields = role_and_key_fields(module, files)
    return Checkout(workload, f"https://github.com/{repository}", commit(root), calls(files), fields)


def checkouts(folder: Path) -> list[Checkout]:
    found: dict[str, Checkout] = {}
    for root in [folder] if (folder / "go.mod").is_file() else sorted(filter(Path.is_dir, folder.iterdir())):
        one = checkout(root)
        if one is None:
            print(f"{root.name}: skipped, as it is no controller that this tool knows")
        elif found.setdefault(one.workload, one) is not one:
            raise Unusable(f"{folder} holds two checkouts of {one.repository}")
    if not found:
        raise Unusable(f"{folder} holds no checkout of a controller that this tool knows")
    return list(found.values())


def catalog(iamready: str, *words: str) -> Any:
    run = subprocess.run([iamready, "catalog", *words, "--format", "json"], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise Unusable(run.stderr.strip())
    return json.loads(run.stdout)["workloads"]


def actions(iamready: str, workload: str) -> set[str]:
    """Those of the first identity, which is the controller, in lower case."""
    needs = catalog(iamready, "show", workload)[0]["identities"][0]["needs"]
    return {action.lower() for need in needs for action in need["actions"]}


def drift(found: Checkout, listed: set[str], recorded: dict[str, Any], excused: dict[str, Any]) -> Iterator[str]:
    excuses = excused["calls"].get(found.workload, {})
    for call, place in sorted(found.calls.items()):
        package, operation = call.split(":")
        excuse = excuses.get(call, {})
        action = excuse.get("action", f"{excused['prefixes'].get(package, package)}:{operation}")
        if action.lower() not in listed and "reason" not in excuse:
            yield f"the catalog lacks {action} ({place})"
    for call in sorted(excuses.keys() - found.calls.keys()):
        yield f"{call} is excused, but no longer called"
    for field in sorted(found.fields.difference(recorded.get("fields", []))):
        yield f"new role or key field: {field}"


def facts(found: Checkout) -> dict[str, Any]:
    if found.commit is None:
        raise Unusable(f"the checkout of {found.repository} names no commit, so it cannot be recorded")
    return {
        "repository": found.repository,
        "commit": found.commit,
        "calls": sorted(found.calls),
        "fields": sorted(found.fields),
    }


def compare(folder: Path, iamready: str, data: Path, record: bool) -> int:
    recorded = json.loads((data / "calls.json").read_text("utf-8"))
    excused = json.loads((data / "excused.json").read_text("utf-8"))
    known = {workload["name"] for workload in catalog(iamready, "list")}
    found = checkouts(folder)
    count = 0
    for one in found:
        if one.workload not in known:
            lines = ["the catalog has no such workload"] if one.calls else []
        elif not one.calls:
            raise Unusable(f"the checkout of {one.repository} makes no call that this tool can see; is it whole?")
        else:
            lines = list(drift(one, actions(iamready, one.workload), recorded.get(one.workload, {}), excused))
        for line in lines:
            print(f"{one.workload}: {line}")
        count += len(lines)
    unread = recorded.keys() - {one.workload for one in found}
    print(f"Checkouts read: {len(found)}. Recorded controllers with no checkout: {len(unread)}. To look at: {count}.")
    if record:
        recorded |= {one.workload: facts(one) for one in found if one.workload in known}
        (data / "calls.json").write_text(json.dumps(dict(sorted(recorded.items())), indent=1) + "\n", "utf-8")
    return 1 if count else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iamready", help="the program whose catalog is compared")
    parser.add_argument("checkouts", type=Path, help="a folder of checkouts, or one checkout")
    parser.add_argument("--record", action="store_true", help="write what was found to calls.json")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of calls.json and excused.json")
    given = parser.parse_args()
    try:
        return compare(given.checkouts, given.iamready, given.data, given.record)
    except (Unusable, OSError, json.JSONDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
