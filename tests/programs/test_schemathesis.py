"""Generated requests, sent to a server of the test's own."""

import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from tests.support.site import Site

pytestmark = pytest.mark.slow

CHECKS = [
    "not_a_server_error",
    *(
        f"{part}_conformance"
        for part in ("status_code", "content_type", "response_headers", "response_schema")
    ),
]
# Most requests name things that exist, or they would all end in a refusal.
SETTINGS = """
[dictionaries.rooms]
values = {rooms}
[dictionaries.keys]
values = {keys}

[parameters]
number = {{ dictionary = "rooms", probability = 0.8 }}
key = {{ dictionary = "keys", probability = 0.8 }}
wait = 0

[[operations]]
include-operation-id = "leave"
parameters = {{ number = "{room_to_leave}" }}
"""


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(tmp_path, seed):
    with Site(tmp_path) as site:
        secret, known = site.backstage.things_to_ask_about()
        (tmp_path / "schemathesis.toml").write_text(SETTINGS.format(**known))
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{site.url}/api/v1/openapi.json",
            f"--header=Authorization: Bearer {secret}",
            f"--checks={','.join(CHECKS)}",
            f"--seed={zlib.crc32(seed.encode())}",
            "--phases=examples,coverage,fuzzing",
            "--max-examples=10",
            "--rate-limit=25/s",
            "--generation-database=none",
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        print(result.stdout)
        assert result.returncode == 0, result.stderr
    assert "Traceback" not in site.output(), site.output()
