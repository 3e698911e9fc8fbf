"""A call of the provider, and the answer that it got."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.etree import ElementTree

Protocol = Literal["ec2", "query", "json", "cbor", "rest-xml", "rest-json"]


@dataclass(frozen=True)
class Origin:
    """Whose call it is, from the provider's log."""

    type: str
    # One piece of work on one resource, such as its creation or its refresh.
    job: str
    operation: str
    # Made to work out a change, and not to carry it out.
    planning: bool = False


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    # Bodies are Latin-1 text, which holds any bytes and can be saved as JSON.
    body: str = ""
    # How it differs from what moto gave, if it does.
    workaround: Literal["stub", "patched"] | None = None


@dataclass
class Call:
    origin: Origin
    method: str
    path: str
    # Names are in lower case.
    headers: dict[str, str] = field(repr=False)
    body: str

    @property
    def service(self) -> str:
        """The name that the request is signed for."""
        scope = re.search(r"Credential=[^/]+/\d+/[^/]+/([^/]+)/", self.headers["authorization"])
        if scope is None:
            raise ValueError(f"{self.origin.operation} is not signed")
        return scope[1]

    @property
    def name(self) -> str:
        return f"{self.service}:{self.origin.operation}"

    @property
    def protocol(self) -> Protocol:
        if "smithy-protocol" in self.headers:
            return "cbor"
        if "x-amz-target" in self.headers:
            return "json"
        if "urlencoded" in self.headers.get("content-type", ""):
            return "ec2" if self.service == "ec2" else "query"
        return "rest-xml" if self.service in ("s3", "route53", "cloudfront") else "rest-json"

    @property
    def segments(self) -> list[str]:
        return [unquote(segment) for segment in urlsplit(self.path).path.strip("/").split("/")]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))

    def document(self) -> dict[str, Any]:
        """The body of a JSON request."""
        document: dict[str, Any] = json.loads(self.body or "{}")
        return document

    def parameters(self) -> dict[str, str]:
        """The body's values by dotted path. Of a CBOR body, only the words are read, as keys."""
        if self.protocol in ("ec2", "query"):
            return dict(parse_qsl(self.body))
        if self.protocol == "cbor":
            return dict.fromkeys(re.findall(r"[A-Z][a-z]+s(?=[\x81-\x9f])", self.body), "list")
        if self.body.startswith("{"):
            return dict(json_leaves(self.document(), ""))
        if self.body.startswith("<"):
            return dict(xml_leaves(ElementTree.fromstring(self.body), ""))
        return {}


@dataclass
class Exchange:
    call: Call
    answer: Answer


def json_leaves(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from json_leaves(child, f"{path}.{key}")
    else:
        yield path.removeprefix("."), value if isinstance(value, str) else json.dumps(value)


def xml_leaves(element: ElementTree.Element, path: str) -> Iterator[tuple[str, str]]:
    for child in element:
        yield from xml_leaves(child, f"{path}.{child.tag.rpartition('}')[2]}")
    if element.text and len(element) == 0:
        yield path.removeprefix("."), element.text
