"""Answers of our own, in the protocol of the call."""

import json

from .calls import Answer, Call

XML = {"content-type": "text/xml"}
JSON = {"content-type": "application/json"}
CBOR = {"content-type": "application/cbor", "smithy-protocol": "rpc-v2-cbor"}


def document(content: object) -> Answer:
    return Answer(200, JSON, json.dumps(content), "stub")


def empty(call: Call) -> Answer:
    """A success that says nothing."""
    operation = call.origin.operation
    bodies = {
        "ec2": (XML, f"<{operation}Response><return>true</return></{operation}Response>"),
        "query": (XML, f"<{operation}Response><{operation}Result/></{operation}Response>"),
        "rest-xml": (XML, ""),
        "cbor": (CBOR, cbor_map({})),
    }
    headers, body = bodies.get(call.protocol, (JSON, "{}"))
    return Answer(200, headers, body, "stub")


def error(call: Call, status: int, code: str, message: str) -> Answer:
    detail = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    fields = {"__type": code, "message": message}
    if call.protocol == "ec2":
        headers, body = XML, f"<Response><Errors>{detail}</Errors></Response>"
    elif call.service == "s3" and "x-amz-account-id" not in call.headers:
        headers, body = XML, detail
    elif call.protocol in ("query", "rest-xml"):
        headers, body = XML, f"<ErrorResponse>{detail}</ErrorResponse>"
    elif call.protocol == "cbor":
        headers, body = CBOR, cbor_map(fields)
    else:
        headers, body = JSON | {"x-amzn-errortype": code}, json.dumps(fields)
    return Answer(status, headers, body, "stub")


def denial(call: Call, action: str) -> Answer:
    """The provider tolerates some refusals by their code, so each service gets the code that it is known to use."""
    usual = "AccessDeniedException" if call.protocol in ("json", "rest-json") else "AccessDenied"
    code = {"ec2": "UnauthorizedOperation", "sns": "AuthorizationError", "sqs": "AccessDenied"}.get(call.service, usual)
    return error(
        call, 403, code, f"User: arn:aws:iam::123456789012:user/deployer is not authorized to perform: {action}"
    )


def cbor_map(fields: dict[str, str]) -> str:
    """Enough of CBOR for a few texts of under 256 bytes."""
    texts = [text for pair in fields.items() for text in pair]
    return chr(0xA0 + len(fields)) + "".join(f"\x78{chr(len(text))}{text}" for text in texts)
