"""The OpenAPI document, as it is and as a page. The page is drawn here, so it needs no script."""

import json
import re
from collections import defaultdict
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from .errors import CODES
from .site import document

Schema = dict[str, Any]


class Member(NamedTuple):
    name: str
    kind: SafeString
    notes: str
    about: list[SafeString]


@csrf_exempt
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    described, sections = document(), defaultdict(list)
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            sections[operation["tags"][0]].append(
                {"method": method.upper(), "path": path, **_operation(operation)}
            )
    context = {
        "introduction": _paragraphs(described["info"]),
        "sections": dict(sections),
        "codes": CODES,
        "schemas": [
            {
                "name": name,
                "about": _paragraphs(schema),
                "values": schema.get("enum"),
                "members": _members(schema),
            }
            for name, schema in sorted(described["components"]["schemas"].items())
        ],
    }
    return render(request, "api/reference.html", context)


def _operation(operation: Schema) -> dict[str, Any]:
    status, success = min(operation["responses"].items())
    return {
        "id": operation["operationId"],
        "summary": operation["summary"],
        "about": _paragraphs(operation),
        "needs_play": "PlayToken" in operation["security"][0],
        "members": [
            _member(each["name"], each["schema"], each["required"]) for each in operation["parameters"]
        ],
        "takes": _content(operation.get("requestBody", {})),
        "status": status,
        "gives": _content(success),
    }


def _content(message: Schema) -> str:
    for media_type, content in message.get("content", {}).items():
        return _kind(content["schema"]) if media_type == "application/json" else media_type
    return ""


def _members(schema: Schema) -> list[Member]:
    required = schema.get("required", ())
    return [_member(name, each, name in required) for name, each in schema.get("properties", {}).items()]


def _member(name: str, schema: Schema, is_required: bool) -> Member:
    limited = {**schema, **schema.get("anyOf", [{}])[0]}
    notes = (
        [f"{limited['minimum']} to {limited['maximum']}"] if {"minimum", "maximum"} <= limited.keys() else []
    )
    if not is_required:
        notes.append(f"default {json.dumps(schema['default'])}" if "default" in schema else "optional")
    notes += [f"such as {json.dumps(example)}" for example in schema.get("examples", ())]
    return Member(name, _kind(schema), ", ".join(notes), _paragraphs(schema))


def _kind(schema: Schema) -> SafeString:
    if "$ref" in schema:
        return format_html('<a href="#schema-{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return format_html_join(" or ", "{}", ([_kind(each)] for each in schema["anyOf"]))
    if "enum" in schema:
        return format_html_join(" or ", "<code>{}</code>", ([each] for each in schema["enum"]))
    if "items" in schema:
        return format_html("list of {}", _kind(schema["items"]))
    return escape(schema.get("format") or schema["type"])


def _paragraphs(described: Schema) -> list[SafeString]:
    """Of Markdown, the descriptions use only code spans."""
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(described.get("description", "")))
    return [SafeString(paragraph) for paragraph in text.split("\n\n") if paragraph]
