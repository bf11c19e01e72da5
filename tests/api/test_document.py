"""The OpenAPI document against the one that clients were written for."""

import copy
import json
import os
import re
from pathlib import Path

import pytest

KEPT = Path(__file__).parents[1] / "data/openapi-v1.json"
_WORDS = {"description", "summary", "title", "examples", "tags"}


def breaks(old, new, is_sent=False, at=""):
    """How `new` could break a client of `old`. It errs toward saying so."""
    if isinstance(old, dict) and isinstance(new, dict):
        is_names = at.endswith("/properties")
        for key in sorted(old.keys() | new.keys()):
            here = f"{at}/{key}"
            if key in _WORDS and not is_names:
                continue
            sent = is_sent or key in ("parameters", "requestBody")
            if key == "required" and not is_names and not isinstance(new.get(key), bool):
                before, now = set(old.get(key, ())), set(new.get(key, ()))
                yield from (f"{here}/{name}" for name in (now - before if is_sent else before - now))
            elif key == "enum" and key in old and key in new:
                before, now = set(old[key]), set(new[key])
                yield from (f"{here}/{value}" for value in (before - now if is_sent else now - before))
            elif key == "parameters":
                before, now = ({each["name"]: each for each in side[key]} for side in (old, new))
                yield from (f"{here}/{name}" for name in now.keys() - before.keys() if now[name]["required"])
                yield from breaks(before, {name: now.get(name) for name in before}, True, here)
            elif key in old:
                yield from breaks(old[key], new.get(key), sent, here)
            elif (is_sent and not is_names) or key == "requestBody":
                yield here
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from breaks(*pair, is_sent, f"{at}/{index}")
    elif old != new:
        yield at


def operations(document):
    """With every reference replaced by what it names."""

    def resolved(node):
        if isinstance(node, list):
            return list(map(resolved, node))
        if not isinstance(node, dict):
            return node
        named = document["components"]["schemas"][node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        return {key: resolved(value) for key, value in {**named, **node}.items() if key != "$ref"}

    return resolved(document["paths"])


@pytest.fixture
def kept():
    return json.loads(KEPT.read_text())


def test_no_released_client_would_break(client, kept):
    served = client.get("/api/v1/openapi.json").json()
    assert list(breaks(operations(kept), operations(served))) == []
    if os.environ.get("DTZ_RENEW"):
        KEPT.write_text(json.dumps(kept := served, indent=1, sort_keys=True, ensure_ascii=False) + "\n")
    additions = list(breaks(operations(served), operations(kept)))
    assert additions == [], "What was added is promised too, from now on: run this with DTZ_RENEW=1"


@pytest.mark.parametrize(
    ("change", "is_breaking"),
    [
        (lambda paths, schemas: paths.pop("/api/v1/me"), True),
        (lambda paths, schemas: schemas["View"]["properties"].pop("hand"), True),
        (lambda paths, schemas: schemas["Room"]["required"].remove("turn"), True),
        (lambda paths, schemas: schemas["Room"]["properties"]["revision"].update(type="string"), True),
        (lambda paths, schemas: schemas["NewRoom"]["required"].append("spectators"), True),
        (lambda paths, schemas: schemas["HouseBot"]["properties"]["level"]["enum"].pop(), True),
        (lambda paths, schemas: schemas["NewMove"]["properties"]["turn"].update(minLength=9), True),
        (lambda paths, schemas: paths["/api/v1/me/matches"]["get"]["parameters"].pop(), True),
        (lambda paths, schemas: schemas["Room"]["properties"].update(more={"type": "string"}), False),
        (lambda paths, schemas: schemas["NewRoom"]["properties"].update(more={"type": "string"}), False),
        (lambda paths, schemas: schemas["Room"].update(description="Other words"), False),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(kept, change, is_breaking):
    changed = copy.deepcopy(kept)
    change(changed["paths"], changed["components"]["schemas"])
    assert any(breaks(operations(kept), operations(changed))) == is_breaking


def test_the_reference_names_every_operation_and_loads_nothing_from_elsewhere(db, client, kept):
    page = client.get("/api/", follow=True).text
    assert [path for path in kept["paths"] if f"</b> {path}</code>" not in page] == []
    assert re.findall(r'(?:src|href)="(?![/#])[^"]*|"//', page) == []
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
