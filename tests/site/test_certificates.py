"""A certificate that can't be checked is blamed on whoever is at fault."""

import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.services import make_certificate
from tests.support.site import run_dtz, site_environment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*make_certificate(tmp_path_factory.mktemp("tls")))
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://localhost:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("has_roots", [False, True])
def test_a_python_with_no_root_certificates_is_named_as_the_cause(request, url, tmp_path, has_roots):
    roots = make_certificate(tmp_path, "other.example.com")[0] if has_roots else tmp_path / "none"
    settings = {"SSL_CERT_FILE": str(roots), "SSL_CERT_DIR": str(tmp_path / "none"), "no_proxy": "localhost"}
    environment = site_environment(tmp_path, UV_DEFAULT_INDEX=url, **settings)
    command = [sys.executable, request.config.rootpath / "scripts/install_uv.py", tmp_path]
    installer = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    doctor = run_dtz(environment, "doctor", "--url", url).stdout
    assert ["Install Certificates.command" in said for said in (installer, doctor)] == [not has_roots] * 2
    assert ("mirror" in installer, "Give the proxy a valid certificate" in doctor) == (has_roots, has_roots)
