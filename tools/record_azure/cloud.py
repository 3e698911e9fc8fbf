"""Every host that the provider talks to: metadata, sign-in, Resource Manager, and the data planes."""

import base64
import json
import threading
import time
from dataclasses import dataclass

from .calls import (
    CLIENT,
    DEPLOYER,
    DOMAIN,
    LOGIN,
    MANAGER,
    NOT_FOUND,
    PROGRESS,
    STORAGE,
    TENANT,
    VAULTS,
    Answer,
    Call,
    Json,
    vault_route,
)
from .manager import Manager

METADATA = {
    "name": "AzureCloud",
    "resourceManager": f"https://{MANAGER}/",
    "microsoftGraphResourceId": f"https://graph.{DOMAIN}/",
    "authentication": {
        "loginEndpoint": f"https://{LOGIN}",
        "audiences": [f"https://{MANAGER}/"],
        "tenant": "common",
        "identityProvider": "AAD",
    },
    "suffixes": {"keyVaultDns": VAULTS, "storage": STORAGE, "acrLoginServer": f"registry.{DOMAIN}"},
}
CHALLENGE = f'Bearer authorization="https://{LOGIN}/{TENANT}", resource="https://{VAULTS}"'
TOKEN_SECONDS = 7200


@dataclass(frozen=True)
class Exchange:
    time: float
    call: Call
    status: int


def token() -> Json:
    now = int(time.time())
    claims = {"oid": DEPLOYER, "tid": TENANT, "appid": CLIENT, "iat": now, "exp": now + TOKEN_SECONDS}
    parts = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in ({}, claims)]
    return {"access_token": ".".join([*parts, "unsigned"]), "token_type": "Bearer", "expires_in": TOKEN_SECONDS}


class Cloud:
    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self._manager = Manager()
        self._vault_items: dict[str, Json] = {}
        self._lock = threading.Lock()

    def answer(self, call: Call) -> Answer:
        if call.host == LOGIN:
            return Answer(200, token())
        if call.segments[:1] == ("metadata",):
            return Answer(200, METADATA)
        if call.segments == (PROGRESS,):
            return Answer(200, {"status": "Succeeded"})
        # Key Vault's clients send each request without a token first, to learn where to get one.
        if call.host.endswith(VAULTS) and not call.is_signed:
            return Answer(401, {})
        with self._lock:
            answer = self._route(call)
            self.exchanges.append(Exchange(time.time(), call, answer.status))
            return answer

    def _route(self, call: Call) -> Answer:
        if call.host == MANAGER:
            return self._manager.answer(call)
        if call.host.endswith(VAULTS):
            return self._vault(call)
        if call.host.endswith(STORAGE):
            return Answer(200, "<StorageServiceProperties></StorageServiceProperties>")
        return NOT_FOUND

    def _vault(self, call: Call) -> Answer:
        if len(call.segments) < 2:
            return NOT_FOUND
        kind, name = call.segments[:2]
        address = f"https://{call.host}/{kind}/{name}"
        if vault_route(call).endswith("/rotationpolicy"):
            return Answer(200, call.body or {"lifetimeActions": [], "attributes": {}})
        if call.method in ("PUT", "POST"):
            version = f"{address}/{'0' * 32}"
            key = {"kid": version, "kty": "RSA", "key_ops": call.body.get("key_ops"), "n": "_" * 341 + "w", "e": "AQAB"}
            self._vault_items[address] = call.body | {"id": version, "key": key}
        item = self._vault_items.get(address)
        if item is None:
            return NOT_FOUND
        if call.method == "DELETE":
            del self._vault_items[address]
            if kind.startswith("deleted"):
                return Answer(204)
            self._vault_items[f"https://{call.host}/deleted{kind}/{name}"] = item
        return Answer(200, item)
