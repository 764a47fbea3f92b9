"""The fixtures that the server's tests and the apps' tests share."""

import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

import pytest
from harness import ROOT, WIGWAG, Postgres, Server, eventually, free_port, run
from identity_provider import Provider, signing_in
from reports import Calendar
from webhook_receiver import Receiver

__all__ = [
    "calendar",
    "company",
    "database",
    "dated",
    "dated_stored",
    "key",
    "one_day",
    "postgres",
    "provider",
    "proxy",
    "proxy_name",
    "receiver",
    "restore",
    "server",
    "sql",
    "stored",
]

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CADDY = shutil.which("caddy")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    """The arguments that name an empty database of each kind."""
    if request.param == "sqlite":
        return ["--data", tmp_path / "data"]
    return ["--database", request.getfixturevalue("postgres").new_database()]


@pytest.fixture
def sql(database, request):
    """Runs one statement on the database, and gives its rows as text. On SQLite, the fleet has its own file."""

    def execute(statement):
        if database[0] == "--database":
            return request.getfixturevalue("postgres").sql(database[1], statement)
        file = "wigwag-fleet.sqlite" if "wigwag_fleet_" in statement else "wigwag.sqlite"
        with closing(sqlite3.connect(database[1] / file, isolation_level=None)) as connection:
            return str(connection.execute(statement).fetchall())

    return execute


@pytest.fixture
def restore(database, sql):
    """Fills the database from folders of Tests/Fixtures."""

    def load(*names):
        for folder in (ROOT / "Tests/Fixtures" / name for name in names):
            if database[0] == "--database":
                sql((folder / "postgres.sql").read_text())
            else:
                database[1].mkdir(exist_ok=True)
                shutil.copy(next(folder.glob("*.sqlite")), database[1])

    return load


@pytest.fixture
def server(tmp_path):
    """A new server on SQLite."""
    with Server("--data", tmp_path / "data") as running:
        yield running


@pytest.fixture
def stored(database):
    """A new server on each kind of database: the tests that use it are the storage contract."""
    with Server(*database) as running:
        yield running


@pytest.fixture
def calendar(tmp_path):
    return Calendar(tmp_path)


@pytest.fixture
def dated(tmp_path, calendar):
    """A new server on SQLite, whose clock is the calendar's."""
    with Server("--data", tmp_path / "data", environment=calendar.environment) as running:
        yield running


@pytest.fixture
def dated_stored(database, calendar):
    """A new server on each kind of database, whose clock is the calendar's."""
    with Server(*database, environment=calendar.environment) as running:
        yield running


@pytest.fixture
def key(tmp_path):
    """The path of a signing key. Its public half is beside it."""
    assert run(WIGWAG, "keygen", "-o", tmp_path / "key").returncode == 0
    return tmp_path / "key.pem"


@pytest.fixture
def provider():
    """An OpenID Connect provider on loopback."""
    with Provider() as running:
        yield running


@pytest.fixture
def company(provider, tmp_path):
    """A new server on SQLite, to which people sign in through the provider."""
    with signing_in(provider, tmp_path) as running:
        yield running


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def self_sign(folder):
    """Writes a certificate for 127.0.0.1 and its key, under the names that the files in deploy/ use."""
    # PostgreSQL's password exchange can't bind itself to an Ed25519 certificate.
    kind = "-newkey ec -pkeyopt ec_paramgen_curve:P-256"
    request = f"req -x509 {kind} -nodes -subj /CN=wigwag -addext subjectAltName=IP:127.0.0.1"
    result = run("openssl", *request.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem", cwd=folder)
    assert result.returncode == 0, result.stderr


def adapted(name, replacements):
    """The text of a file in deploy/. Every replacement must apply, or a proxy could run with a public address."""
    text = (ROOT / "Server/deploy" / name).read_text()
    for old, new in replacements.items():
        assert old in text, f"{name} no longer has {old!r}"
        text = text.replace(old, new)
    return text


def nginx_command(port, upstream, folder, tls):
    replacements = {
        "127.0.0.1:8080": f"127.0.0.1:{upstream}",
        "listen 443 ssl http2": f"listen 127.0.0.1:{port}" + (" ssl http2" if tls else ""),
        "/etc/ssl/wigwag": str(folder),
        "/var/log/nginx": str(folder),
    }
    site = adapted("nginx.conf", replacements)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    return [NGINX or pytest.skip("nginx is not installed"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def caddy_command(port, upstream, folder, tls):
    """With these global options, Caddy opens no other port and never asks a certificate authority for anything."""
    certificate = "tls /etc/ssl/wigwag/fullchain.pem /etc/ssl/wigwag/privkey.pem"
    replacements = {
        "127.0.0.1:8080": f"127.0.0.1:{upstream}",
        "\n{\n": "\n{\nadmin off\nauto_https off\nocsp_stapling off\n",
        "flags.example.com {": f"{'https' if tls else 'http'}://127.0.0.1:{port} {{\nbind 127.0.0.1",
        certificate: certificate.replace("/etc/ssl/wigwag", str(folder)) if tls else "",
        "/var/log/caddy": str(folder),
    }
    (folder / "Caddyfile").write_text(adapted("Caddyfile", replacements))
    return [CADDY or pytest.skip("caddy is not installed"), "run", "--config", folder / "Caddyfile"]


@contextmanager
def reverse_proxy(name, upstream, folder, tls=True):
    """Runs a proxy from deploy/ on loopback in front of the port `upstream`, and gives its own port.

    The folder receives its certificate, `fullchain.pem`, its access log, `wigwag.log`, and its other logs, `*.log`.
    """
    port = free_port()
    self_sign(folder)
    command = {"nginx": nginx_command, "caddy": caddy_command}[name](port, upstream, folder, tls)
    # Caddy keeps its state in the home folder.
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    output = folder / "output.log"
    with output.open("w") as log, subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
        try:
            eventually(lambda: is_listening(port) or process.poll() is not None)
            assert process.poll() is None, output.read_text()
            yield port
        finally:
            process.kill()


@pytest.fixture(params=["nginx", "caddy"])
def proxy_name(request):
    return request.param


@pytest.fixture
def proxy(proxy_name, server, tmp_path):
    """The port of each proxy in turn, with TLS, in front of the server."""
    with reverse_proxy(proxy_name, server.port, tmp_path) as port:
        yield port


@pytest.fixture
def receiver():
    """Somewhere to send webhooks."""
    with Receiver() as running:
        yield running


@pytest.fixture(autouse=True)
def one_day():
    """Waits for midnight UTC if it is under two minutes away, because a server counts its devices by the day."""
    if (left := 86_400 - time.time() % 86_400) < 120:
        time.sleep(left + 1)
