"""Caddy, from the distribution's package."""

import hashlib
import json
import shutil
import socket
import ssl
import time
from contextlib import suppress
from pathlib import Path
from string import Template

from .machine import SOURCE, Files, apt_get, attempt, is_active, log_of, run
from .site import Certificate, Site
from .words import Stop, say

FOLDER = Path("/etc/caddy")
CADDYFILE, CHAIN, KEY = FILES = FOLDER / "Caddyfile", FOLDER / "dtz-chain.pem", FOLDER / "dtz-key.pem"
_MARK = "# Written by dtz's scripts/deploy"
_CERTIFICATE_SECONDS = 180


def caddyfile(site: Site) -> str:
    return Template((SOURCE / "deploy/Caddyfile").read_text()).substitute(
        name=site.name,
        port=site.port,
        certificate=f"tls {CHAIN} {KEY}"
        if site.own_certificate
        else "# Caddy gets and renews the certificate.",
        redirects="" if site.needs_port_80 else "auto_https disable_redirects",
    )


def own_certificate() -> Certificate | None:
    return Certificate(CHAIN.read_bytes(), KEY.read_bytes()) if CHAIN.exists() else None


def is_ours() -> bool:
    return CADDYFILE.exists() and CADDYFILE.read_text().startswith(_MARK)


def require_nobody_elses() -> None:
    if not CADDYFILE.exists() or is_ours():
        return
    as_packaged = attempt("dpkg-query", "--show", "--showformat", "${Conffiles}", "caddy").stdout
    if hashlib.md5(CADDYFILE.read_bytes(), usedforsecurity=False).hexdigest() not in as_packaged:
        raise Stop(
            f"{CADDYFILE} 里有你自己的配置。请把网站移到 {FOLDER}/sites/ 下，"
            f"全局选项移到 {FOLDER}/options/ 下，再删掉这个文件。它们会照常生效。",
            f"{CADDYFILE} has settings of your own. Move its sites to a file in {FOLDER}/sites/ and its "
            f"global options to one in {FOLDER}/options/, where they go on working. Then delete it.",
        )


def install_package() -> None:
    if not shutil.which("caddy"):
        say("正在安装 Caddy……", "Installing Caddy...")
        apt_get("update")
        apt_get("install", "--no-install-recommends", "caddy", "ca-certificates")


def configure(site: Site, files: Files) -> None:
    chain, key = site.own_certificate or (None, None)
    files.put(CHAIN, chain)
    files.put(KEY, key, 0o640, "caddy")
    files.put(CADDYFILE, caddyfile(site).encode())
    if files.changed(*FILES) or not is_active("caddy"):
        say("正在启动 Caddy，等待证书……", "Starting Caddy, and waiting for the certificate...")
        since = time.time()
        if attempt("systemctl", "restart", "caddy").returncode:
            raise Stop("Caddy 启动失败。", "Caddy did not start.", "\n".join(log_of("caddy", since)[-6:]))
        _wait_for_certificate(site, since)
    run("systemctl", "enable", "caddy")


def _wait_for_certificate(site: Site, since: float) -> None:
    deadline = time.monotonic() + _CERTIFICATE_SECONDS
    while fault := _fault_of_certificate(site):
        errors = _errors_about(site.name, since)
        if time.monotonic() > deadline or any(message == "will retry" for message, _error in errors):
            raise Stop(
                f"没能拿到 {site.name} 的证书，原因见上。"
                "证书机构必须能从公网连上这个域名的 80 端口：请检查域名解析和安全组。"
                "中国大陆的服务器没有 ICP 备案时，80 和 443 端口会被拦截，见 docs/guide.zh.md。",
                f"No certificate for {site.name}; the cause is above. The authority must reach this name's "
                "port 80 from the internet, so check the DNS record and the security group. In mainland "
                "China, ports 80 and 443 are blocked without an ICP filing: see docs/guide.md.",
                "\n".join(dict.fromkeys(error for message, error in errors if message != "will retry"))
                or fault,
            )
        time.sleep(1)


def _fault_of_certificate(site: Site) -> str:
    try:
        with socket.create_connection(("127.0.0.1", site.port), 5) as plain:
            ssl.create_default_context().wrap_socket(plain, server_hostname=site.name).close()
    except OSError as fault:
        return str(fault)
    return ""


def _errors_about(name: str, since: float) -> list[tuple[str, str]]:
    errors = []
    for line in log_of("caddy", since):
        with suppress(ValueError, LookupError):
            if name in line and (entry := json.loads(line))["level"] == "error":
                errors.append((entry["msg"], entry["error"]))
    return errors


def remove_site(files: Files) -> None:
    files.put(CHAIN, None)
    files.put(KEY, None)
    if is_ours():
        files.put(CADDYFILE, f"{_MARK}.\n{{\n\timport options/*\n}}\n\nimport sites/*\n".encode())
        others = any(FOLDER.glob("sites/*"))
        run("systemctl", *(["try-restart"] if others else ["disable", "--now"]), "caddy")
