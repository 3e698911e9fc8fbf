"""A request to the fake cloud, its answer, and the operation that Azure's RBAC would check for it."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# `.test` is reserved and never resolves, so these hosts exist only behind our proxy.
DOMAIN = "azure.test"
MANAGER = f"management.{DOMAIN}"
LOGIN = f"login.{DOMAIN}"
VAULTS = f"vault.{DOMAIN}"
STORAGE = f"core.{DOMAIN}"
STORAGE_SERVICES = ("blob", "queue", "table", "file", "web", "dfs")
# Where a call that was answered with 202 is followed. It is our own invention, so polls of it are not recorded.
PROGRESS = "progress"

SUBSCRIPTION = "5ab5c000-0000-4000-8000-000000000001"
TENANT = "7e4a4700-0000-4000-8000-000000000001"
CLIENT = "c11e4700-0000-4000-8000-000000000001"
DEPLOYER = "de910000-0000-4000-8000-000000000001"

VERBS = {"GET": "read", "HEAD": "read", "PUT": "write", "PATCH": "write", "DELETE": "delete"}
# Key Vault's paths do not spell its data actions. A name in the path is `*`.
VAULT_ACTIONS = {
    "GET secrets/*": "secrets/getSecret/action",
    "PUT secrets/*": "secrets/setSecret/action",
    "DELETE secrets/*": "secrets/delete",
    "GET deletedsecrets/*": "secrets/readMetadata/action",
    "DELETE deletedsecrets/*": "secrets/purge/action",
    "GET keys/*": "keys/read",
    "POST keys/*/create": "keys/create/action",
    "DELETE keys/*": "keys/delete",
    "GET deletedkeys/*": "keys/read",
    "DELETE deletedkeys/*": "keys/purge/action",
    "GET keys/*/rotationpolicy": "keyrotationpolicies/read",
    "PUT keys/*/rotationpolicy": "keyrotationpolicies/write",
}


@dataclass(frozen=True)
class Call:
    method: str
    host: str
    segments: tuple[str, ...]
    body: Json
    is_signed: bool

    @property
    def path(self) -> str:
        return "/" + "/".join(self.segments)


@dataclass(frozen=True)
class Answer:
    status: int
    # Text is sent as XML.
    body: Json | str | None = None


NOT_FOUND = Answer(404, {"error": {"code": "ResourceNotFound", "message": "Nothing was put here."}})


def split_type(segments: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """The namespace of a path's last provider, and the types and names that follow it by turns."""
    for index in reversed(range(0, len(segments) - 1, 2)):
        if segments[index].lower() == "providers":
            return segments[index + 1], segments[index + 2 :]
    return "Microsoft.Resources", segments


def type_of(segments: tuple[str, ...]) -> str:
    namespace, rest = split_type(segments)
    return "/".join([namespace, *rest[::2]])


def is_collection(segments: tuple[str, ...]) -> bool:
    return len(segments) % 2 == 1


def vault_route(call: Call) -> str:
    """A version after the name is left out."""
    tail = [segment for segment in call.segments[2:] if segment in ("create", "rotationpolicy")]
    return f"{call.method} {'/'.join([*call.segments[:1], '*', *tail])}"


def operation_of(call: Call) -> str | None:
    """None for a call that RBAC does not see, or whose operation we do not know."""
    if call.host.endswith(VAULTS):
        action = VAULT_ACTIONS.get(vault_route(call))
        return action and f"Microsoft.KeyVault/vaults/{action}"
    if call.host != MANAGER:
        return None
    kind = type_of(call.segments)
    # Azure's lists of operations have this POST as a read.
    if kind.lower().endswith("/checknameavailability"):
        return f"{kind}/read"
    return f"{kind}/{VERBS.get(call.method, 'action')}"
