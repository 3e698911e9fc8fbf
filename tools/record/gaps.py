"""What moto lacks or gets wrong. Every answer that is made or changed here is listed in the truth's `workarounds`."""

from typing import Any

from . import answers
from .calls import Answer, Call
from .relay import Responder

# The parts of an EKS cluster that moto lacks: the key that wraps one, the field that names it, and that of its ARN.
EKS_PARTS = {
    "addons": ("addon", "addonName", "addonArn"),
    "access-entries": ("accessEntry", "principalArn", "accessEntryArn"),
    "pod-identity-associations": ("association", "associationId", "associationArn"),
}
QUEUE_URL = "https://sqs.eu-west-1.amazonaws.com"
FIXED = {"states:ValidateStateMachineDefinition": {"result": "OK", "diagnostics": []}}


class Gaps:
    def __init__(self, moto: Responder) -> None:
        self._moto = moto
        self._eks_parts: dict[tuple[str, ...], dict[str, Any]] = {}
        self._access_policies: dict[tuple[str, ...], list[dict[str, Any]]] = {}

    def respond(self, call: Call) -> Answer:
        if call.service == "eks" and (answer := self._eks(call)):
            return answer
        if call.name in FIXED:
            return answers.document(FIXED[call.name])
        answer = self._moto(call)
        # moto crashes on an operation that it lacks, or has no route for it.
        if answer.status >= 500 or (answer.status in (404, 405) and answer.body.startswith("<!doctype html>")):
            return answers.empty(call)
        body = corrected(call, answer.body)
        return answer if body == answer.body else Answer(answer.status, answer.headers, body, "patched")

    def _eks(self, call: Call) -> Answer | None:
        path = tuple(call.segments)
        if path[0] == "tags":
            return self._tag_eks_part(call, path[1])
        if len(path) < 3 or path[2] not in EKS_PARTS:
            return None
        if "access-policies" in path:
            held = self._access_policies.setdefault(path[:4], [])
            if call.method == "POST":
                held.append(call.document() | {"associatedAt": 1, "modifiedAt": 1})
            elif call.method == "DELETE":
                held[:] = [policy for policy in held if policy["policyArn"] != path[5]]
            return answers.document({"associatedAccessPolicies": held})

        wrapper, name_field, arn_field = EKS_PARTS[path[2]]
        if len(path) == 3:
            number = f"a-{len(self._eks_parts):017}"
            arn = f"arn:aws:eks:eu-west-1:123456789012:{wrapper.lower()}/{path[1]}/{number}"
            part: dict[str, Any] = {"associationId": number, arn_field: arn, "clusterName": path[1], "status": "ACTIVE"}
            part |= {"tags": {}, "createdAt": 1, "modifiedAt": 1, "disableSessionTags": False} | call.document()
            self._eks_parts[(*path, str(part[name_field]))] = part
            return answers.document({wrapper: part})
        if path not in self._eks_parts:
            return answers.error(call, 404, "ResourceNotFoundException", "Not found")
        found = self._eks_parts.pop(path) if call.method == "DELETE" else self._eks_parts[path]
        return answers.document({wrapper: found})

    def _tag_eks_part(self, call: Call, arn: str) -> Answer | None:
        for part in list(self._eks_parts.values()):
            if arn in part.values():
                part["tags"] |= call.document().get("tags", {})
                return answers.document({"tags": part["tags"]})
        # moto tags clusters only.
        return None if ":cluster/" in arn else answers.empty(call)


def corrected(call: Call, body: str) -> str:
    if call.service == "sqs":
        # moto puts the relay's port in a queue's URL, and the plans should hold one as AWS gives it.
        return body.replace(f"http://{call.headers['host']}", QUEUE_URL)
    if call.service == "ecs":
        # AWS leaves this out when it is empty, and the provider crashes on it.
        return body.replace('"networkConfiguration": {}, ', "")
    return body
