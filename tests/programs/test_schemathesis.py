"""Generated requests, sent to a server of the test's own."""

import subprocess
import sys
import zlib
from pathlib import Path

from tests.support.site import Site

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance"


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(tmp_path, seed):
    with Site(tmp_path) as site:
        secret, parameters = site.backstage.things_to_ask_about()
        # Most requests name things that exist, or they would all end in a refusal.
        known = "".join(f"[dictionaries.{name}]\nvalues = {values}\n" for name, values in parameters.items())
        bound = "".join(f'{name} = {{ dictionary = "{name}", probability = 0.8 }}\n' for name in parameters)
        (tmp_path / "schemathesis.toml").write_text(f"{known}[parameters]\n{bound}wait = 0\n")
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{site.url}/api/v1/openapi.json",
            f"--header=Authorization: Bearer {secret}",
            f"--checks={CHECKS}",
            f"--seed={zlib.crc32(seed.encode())}",
            "--phases=examples,coverage,fuzzing",
            "--max-examples=15",
            "--rate-limit=25/s",
            "--generation-database=none",
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        print(result.stdout)
        assert result.returncode == 0, result.stdout[-6000:] + result.stderr
    assert "Traceback" not in site.output(), site.output()
