"""deploy/Dockerfile and compose.yaml under podman, on a Debian made by debootstrap: no registry is asked."""

import subprocess

from tests.support.site import wait_until

from .playing import answers, goes_on, start_match

URL, SECOND_URL = "http://localhost:8001", "http://localhost:8002"
# Debian's builds stand in for the makers' images, and take the same settings.
_STAND_INS = {
    "postgres:17": (
        "postgresql",
        'CMD PATH=$PATH:$(echo /usr/lib/postgresql/*/bin); cd /tmp; echo "$POSTGRES_PASSWORD" > password; '
        'initdb -D data -U "$POSTGRES_USER" -E UTF8 --pwfile password; '
        "echo host all all all scram-sha-256 >> data/pg_hba.conf; "
        'echo "CREATE DATABASE $POSTGRES_USER" | postgres --single -D data postgres; '
        "exec postgres -D data -h '*'\nUSER postgres",
    ),
    "redis:7": ("redis-server", 'ENTRYPOINT ["sh", "-c", "exec \\"$@\\" --protected-mode no", "-"]'),
}


class Host:
    """Runs commands here, with podman's files in the rehearsal's folder."""

    def __init__(self, server):
        self.tls, self.folder = server.tls, server.folder
        # By default, podman asks for higher limits than a machine may grant.
        settings = self.folder / "containers.conf"
        limits = '["nofile=4096:4096", "nproc=4096:4096"]'
        settings.write_text(f'[containers]\ndefault_ulimits = {limits}\n[engine]\nruntime = "runc"\n')
        places = f"--root {self.folder}/images --runroot {self.folder}/running"
        self.podman = f"env CONTAINERS_CONF={settings} podman {places}"
        self.compose = (
            f"docker-compose -H unix://{self.folder}/podman.sock -f {server.root}/source/deploy/compose.yaml"
        )

    def run(self, script, typed=""):
        result = subprocess.run(
            ["bash", "-ec", script], input=typed, capture_output=True, text=True, timeout=1200
        )
        assert result.returncode == 0, f"{script}\n{result.stdout}{result.stderr}"
        return result.stdout


def the_image_builds(server):
    host = Host(server)
    server.lay_out()
    host.run(f"chroot {server.root} update-ca-certificates")
    host.run(f"tar -cC {server.root} . | {host.podman} import - localhost/base")
    server.copy_source("/source")
    build = f"{host.podman} build --network host --pull-never --dns 10.0.2.3"
    source = server.path("/source")
    host.run(
        f"{build} --build-arg BASE=localhost/base -f {source}/deploy/Dockerfile -t localhost/dtz {source}"
    )
    for name, (package, start) in _STAND_INS.items():
        install = f"RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y {package}"
        host.run(
            f"{build} -t docker.io/library/{name} -f - {source}/deploy",
            f"FROM localhost/base\n{install}\n{start}",
        )


def one_container_plays_a_match_through_a_restart(server):
    host = Host(server)
    options = "--detach --rm --name dtz --init --publish 127.0.0.1:8001:8000 --volume dtz:/data"
    start = (
        f"{host.podman} run {options} -e DTZ_BOT_DELAY=0 -e DTZ_PUBLIC_URL={URL} localhost/dtz serve --lan"
    )
    try:
        host.run(start)
        wait_until(lambda: answers(host, URL), 90)
        match = start_match(host, URL, f"{host.podman} exec dtz dtz")
        host.run(f"{host.podman} exec dtz dtz backup; {host.podman} rm --force dtz; {start}")
        wait_until(lambda: answers(host, URL), 90)
        goes_on(*match)
    finally:
        host.run(f"{host.podman} rm --force --ignore dtz; {host.podman} volume rm --force dtz")


def compose_plays_a_match_on_both_web_processes(server):
    host = Host(server)
    server.write("/source/deploy/.env", f"DTZ_PUBLIC_URL={URL}\nPOSTGRES_PASSWORD=secret\nDTZ_BOT_DELAY=0\n")
    service = [*host.podman.split(), "--log-level", "info", "system", "service", "--time", "0"]
    server.start([*service, f"unix://{host.folder}/podman.sock"], "API service listening")
    # podman leaves health checks to systemd's timers, and there are none here.
    checks = f"while sleep 1; do {host.podman} healthcheck run dtz-postgres-1; done"
    server.start(["bash", "-c", f"echo checking; {checks}"], "checking")
    try:
        host.run(f"{host.compose} up --detach --no-build --pull never")
        wait_until(lambda: answers(host, URL) and answers(host, SECOND_URL), 120)
        goes_on(*start_match(host, URL, f"{host.compose} exec -T web1 dtz"), SECOND_URL)
        assert "ok    worker" in host.run(
            f"{host.compose} exec -T web1 dtz doctor --url http://localhost:8000 || true"
        )
    finally:
        host.run(f"{host.compose} logs > {host.folder}/compose.log; {host.compose} down --volumes")


ACTS = (
    the_image_builds,
    one_container_plays_a_match_through_a_restart,
    compose_plays_a_match_on_both_web_processes,
)
