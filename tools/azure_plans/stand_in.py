"""As much of Azure as the providers ask for while they plan: a cloud's addresses, a token, and what data sources read."""

import base64
import json
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

# The ids of the tenant in tests/azure/support.
SUBSCRIPTION = "11111111-1111-1111-1111-111111111111"
TENANT = "22222222-2222-4222-8222-222222222222"
DEPLOYER = "dddddddd-0000-4000-8000-000000000000"
DEPLOYER_CLIENT = "dddddddd-0000-4000-8000-000000000001"
CONTROL_PLANE = "cccccccc-0000-4000-8000-000000000000"
NETWORK = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/network/providers"
NOWHERE = "http://127.0.0.1:9"

# The properties of what exists, by id.
LANDING_ZONE: dict[str, object] = {
    f"{NETWORK}/Microsoft.Network/virtualNetworks/hub/subnets/nodes": {
        "addressPrefix": "10.1.0.0/22",
        "privateEndpointNetworkPolicies": "Disabled",
        "privateLinkServiceNetworkPolicies": "Enabled",
        "routeTable": {"id": f"{NETWORK}/Microsoft.Network/routeTables/egress"},
    },
    f"{NETWORK}/Microsoft.ManagedIdentity/userAssignedIdentities/shop": {
        "principalId": CONTROL_PLANE,
        "clientId": "cccccccc-0000-4000-8000-000000000001",
        "tenantId": TENANT,
    },
}


def cloud(origin: str) -> object:
    """A cloud all of whose services are at one address."""
    return {
        "name": "StandIn",
        "resourceManager": origin,
        "microsoftGraphResourceId": origin,
        "authentication": {
            "loginEndpoint": origin,
            "audiences": [origin],
            "tenant": "common",
            "identityProvider": "AAD",
        },
        "suffixes": dict.fromkeys(["keyVaultDns", "storage", "acrLoginServer"], "localhost"),
    }


def token() -> str:
    """The providers read its claims, and do not verify it."""
    parts = [{"alg": "none"}, {"oid": DEPLOYER, "tid": TENANT, "appid": DEPLOYER_CLIENT}, {}]
    return ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if path == "/metadata/endpoints":
            self.answer(200, cloud(f"https://{self.headers['Host']}"))
        elif path == f"/subscriptions/{SUBSCRIPTION}/providers":
            self.answer(200, {"value": []})
        elif path in LANDING_ZONE:
            name = path.rpartition("/")[2]
            self.answer(200, {"id": path, "name": name, "location": "westeurope", "properties": LANDING_ZONE[path]})
        else:
            self.answer(404, {"error": {"code": "ResourceNotFound", "message": f"The stand-in has no {path}"}})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.endswith("/token"):
            self.answer(200, {"token_type": "Bearer", "expires_in": 3600, "access_token": token()})
        else:
            self.answer(405, {"error": {"code": "MethodNotAllowed", "message": "The stand-in only reads"}})

    def answer(self, status: int, body: object) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """A failed plan says what it missed."""


@contextmanager
def stand_in(scratch: Path) -> Iterator[dict[str, str]]:
    """Serves, and gives the environment that keeps the providers to it. They speak only HTTPS."""
    certificate, key = scratch / "certificate.pem", scratch / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "ARM_METADATA_HOSTNAME": f"127.0.0.1:{server.server_port}",
                "SSL_CERT_FILE": str(certificate),
                # Go sends all but loopback to the proxy, where nothing listens.
                "HTTP_PROXY": NOWHERE,
                "HTTPS_PROXY": NOWHERE,
                "ARM_SUBSCRIPTION_ID": SUBSCRIPTION,
                "ARM_TENANT_ID": TENANT,
                "ARM_CLIENT_ID": DEPLOYER_CLIENT,
                "ARM_CLIENT_SECRET": "dummy",
                "ARM_USE_CLI": "false",
                "ARM_USE_MSI": "false",
                "ARM_USE_OIDC": "false",
                "ARM_RESOURCE_PROVIDER_REGISTRATIONS": "none",
                "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
            }
        finally:
            server.shutdown()
