"""A Resource Manager that keeps what is put, and adds what Azure would compute and the provider cannot do without."""

import base64
import copy
import json
import uuid

from .calls import (
    NOT_FOUND,
    STORAGE,
    STORAGE_SERVICES,
    SUBSCRIPTION,
    TENANT,
    VAULTS,
    Answer,
    Call,
    Json,
    is_collection,
    type_of,
)

KEY = base64.b64encode(b"not a real key").decode()
KUBECONFIG = {
    "clusters": [{"name": "c", "cluster": {"server": "https://cluster.azure.test"}}],
    "users": [{"name": "u", "user": {"token": "none"}}],
}
# One answer serves every `list*` action: each reader takes the keys that it knows.
SECRETS: Json = {
    "nameAvailable": True,
    "username": "admin",
    "passwords": [{"name": "password1", "value": KEY}],
    "keys": [{"keyName": name, "value": KEY, "permissions": "Full"} for name in ("key1", "key2")],
    "kubeconfigs": [
        {"name": name, "value": base64.b64encode(json.dumps(KUBECONFIG).encode()).decode()}
        for name in ("clusterUser", "clusterAdmin")
    ],
    "serviceUri": "https://hook.azure.test",
    "primaryKey": KEY,
    "secondaryKey": KEY,
    "connectionStrings": [],
    "value": [],
}
# Children that exist as soon as their parent does, by the last part of their type, with their properties.
BORN_WITH_PARENT: dict[str, Json] = {
    "soa": {"ttl": 3600, "TTL": 3600, "soaRecord": {"host": "ns"}, "SOARecord": {"host": "ns"}},
    "blobservices": {},
    "fileservices": {},
    "networkrulesets": {"defaultAction": "Allow"},
    "configurations": {"defaultValue": "1", "isDynamicConfig": True},
    "connectionpolicies": {"connectionType": "Default"},
    "sqlvulnerabilityassessments": {"state": "Disabled"},
    "securityalertpolicies": {"state": "Disabled"},
    "transparentdataencryption": {"state": "Enabled"},
    "backuplongtermretentionpolicies": {},
    "backupshorttermretentionpolicies": {},
    "geobackuppolicies": {"state": "Enabled"},
    "throughputsettings": {"resource": {"throughput": 400}},
}
# The provider's clients accept only the statuses of each API's specification.
WRITE_STATUS = {
    "microsoft.operationsmanagement/solutions": 201,
    "microsoft.dbforpostgresql/flexibleservers": 202,
    "microsoft.dbforpostgresql/flexibleservers/configurations": 202,
    "microsoft.dbforpostgresql/flexibleservers/databases": 202,
    "microsoft.dbforpostgresql/flexibleservers/firewallrules": 202,
}
DELETED_WITH_204 = (
    "microsoft.containerregistry/registries/cacherules",
    "microsoft.dbforpostgresql/",
    "microsoft.monitor/accounts",
    "microsoft.servicenetworking/",
    "microsoft.storage/storageaccounts/queueservices/queues",
    "microsoft.containerservice/managedclusters",
)
# Properties that Azure always returns, by type. The provider crashes or waits for ever without them.
DEFAULTS: dict[str, Json] = {
    "microsoft.containerservice/managedclusters": {
        "networkProfile": {"networkPlugin": "azure", "loadBalancerSku": "standard"}
    },
    "microsoft.network/loadbalancers": {"loadBalancingRules": [], "probes": []},
    "microsoft.eventhub/namespaces": {"maximumThroughputUnits": 0},
    "microsoft.sql/servers/databases": {"status": "Online"},
}


def guid(seed: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, seed.lower()))


def merge(old: Json, new: Json) -> Json:
    both = {key: merge(old[key], value) for key, value in new.items() if is_map(value) and is_map(old.get(key))}
    return old | new | both


def is_map(value: object) -> bool:
    return isinstance(value, dict)


def computed(kind: str, path: str, name: str) -> Json:
    """Properties that Azure fills in."""
    group = path.partition("/providers/")[0]
    match kind:
        case "microsoft.managedidentity/userassignedidentities":
            return {"principalId": guid(path), "clientId": guid(f"client{path}"), "tenantId": TENANT}
        case "microsoft.authorization/roleassignments":
            return {"scope": path.rpartition("/providers/")[0]}
        case "microsoft.compute/virtualmachines":
            disk = f"{group}/providers/Microsoft.Compute/disks/{name}"
            return {"storageProfile": {"osDisk": {"managedDisk": {"id": disk}}}}
        case "microsoft.keyvault/vaults":
            return {"vaultUri": f"https://{name}.{VAULTS}/"}
        case "microsoft.storage/storageaccounts":
            return {"primaryEndpoints": {kind: f"https://{name}.{kind}.{STORAGE}/" for kind in STORAGE_SERVICES}}
        case "microsoft.network/privateendpoints":
            return {"networkInterfaces": [{"id": f"{group}/providers/Microsoft.Network/networkInterfaces/{name}"}]}
        case "microsoft.operationalinsights/workspaces":
            return {"customerId": guid(path)}
        case "microsoft.cache/redis":
            return {"hostName": f"{name}.azure.test", "sslPort": 6380, "port": 6379}
    return {}


class Manager:
    def __init__(self) -> None:
        subscription = f"/subscriptions/{SUBSCRIPTION}"
        self.resources: dict[str, Json] = {
            subscription: {"id": subscription, "subscriptionId": SUBSCRIPTION, "tenantId": TENANT, "state": "Enabled"}
        }

    def answer(self, call: Call) -> Answer:
        kind = type_of(call.segments).lower()
        match call.method:
            case "GET" | "HEAD":
                return self.read(call, kind)
            case "PUT" | "PATCH" if kind == "microsoft.keyvault/vaults/accesspolicies":
                return self.change_access_policies(call)
            case "PUT" | "PATCH":
                return self.write(call, kind)
            case "DELETE":
                gone = call.path.lower()
                self.resources = {
                    path: body for path, body in self.resources.items() if not f"{path}/".startswith(f"{gone}/")
                }
                return Answer(204) if kind.startswith(DELETED_WITH_204) else Answer(200, {})
        return Answer(200, SECRETS)

    def read(self, call: Call, kind: str) -> Answer:
        if stored := self.resources.get(call.path.lower()):
            return Answer(200, stored)
        last = kind.rpartition("/")[2]
        if kind == "microsoft.authorization/roledefinitions":
            return built_in_role(call)
        if last == "currentbillingfeatures":
            return Answer(200, {"CurrentBillingFeatures": ["Basic"], "DataVolumeCap": {"Cap": 100}})
        if last == "orchestrators":
            versions = [{"orchestratorType": "Kubernetes", "orchestratorVersion": "1.33.0"}]
            return Answer(200, {"properties": {"orchestrators": versions}})
        if is_collection(call.segments):
            return Answer(200, {"value": self.members(call, kind)})
        if last in BORN_WITH_PARENT:
            return Answer(200, {"id": call.path, "name": call.segments[-1], "properties": BORN_WITH_PARENT[last]})
        return NOT_FOUND

    def members(self, call: Call, kind: str) -> list[Json]:
        within = call.path.lower().rpartition("/")[0].removesuffix(f"/providers/{kind.partition('/')[0]}")
        return [
            body
            for path, body in self.resources.items()
            if path.startswith(f"{within}/") and body.get("type", "").lower() == kind
        ]

    def write(self, call: Call, kind: str) -> Answer:
        path, name = call.path, call.segments[-1]
        body = merge(self.resources.get(path.lower(), {}), call.body) if call.method == "PATCH" else call.body
        properties = copy.deepcopy(DEFAULTS.get(kind, {})) | (body.get("properties") or {})
        properties = merge(properties, computed(kind, path, name)) | {"provisioningState": "Succeeded"}
        name_inline_children(path, properties)
        stored: Json = body | {"id": path, "name": name, "type": type_of(call.segments), "properties": properties}
        if "SystemAssigned" in (stored.get("identity") or {}).get("type", ""):
            stored["identity"] |= {"principalId": guid(path), "tenantId": TENANT}
        self.resources[path.lower()] = stored
        for pool in properties.get("agentPoolProfiles", []):
            self.resources[f"{path}/agentPools/{pool['name']}".lower()] = {"name": pool["name"], "properties": pool}
        return Answer(WRITE_STATUS.get(kind, 200), stored)

    def change_access_policies(self, call: Call) -> Answer:
        vault = self.resources[call.path.lower().rpartition("/accesspolicies/")[0]]["properties"]
        named = call.body["properties"]["accessPolicies"]
        objects = {policy["objectId"] for policy in named}
        others = [policy for policy in vault.get("accessPolicies", []) if policy["objectId"] not in objects]
        vault["accessPolicies"] = others if call.segments[-1] == "remove" else others + named
        return Answer(200, call.body)


def name_inline_children(path: str, properties: Json) -> None:
    """Azure gives an id to each child that is written inside its parent, such as a load balancer's rules."""
    for key, children in properties.items():
        for child in children if isinstance(children, list) else []:
            if is_map(child) and "name" in child and "properties" in child:
                child["id"] = f"{path}/{key}/{child['name']}"


def built_in_role(call: Call) -> Answer:
    """Any role that is asked for by name exists. One that is asked for by id exists unless it is being created."""
    definitions = f"/subscriptions/{SUBSCRIPTION}/providers/Microsoft.Authorization/roleDefinitions"
    role = {
        "id": f"{definitions}/{guid('role')}",
        "name": guid("role"),
        "properties": {"roleName": "Reader", "type": "BuiltInRole", "permissions": [], "assignableScopes": ["/"]},
    }
    if is_collection(call.segments):
        return Answer(200, {"value": [role]})
    return Answer(200, role) if call.segments[-1] == role["name"] else NOT_FOUND
