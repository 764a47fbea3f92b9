"""The proxy configuration and the SQLite backup of docs/deploying.md."""

import shutil
import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPSConnection

import pytest
from event_stream import Stream
from harness import CLIENT, PRODUCTION, ROOT, Server, eventually, free_port, run

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(server, tmp_path):
    """Runs deploy/nginx.conf with only its addresses and paths changed, and gives its port."""
    port = free_port()
    site = (ROOT / "Server/deploy/nginx.conf").read_text()
    site = site.replace("127.0.0.1:8080", f"127.0.0.1:{server.port}").replace("listen 443", f"listen 127.0.0.1:{port}")
    site = site.replace("/etc/ssl/wigwag", str(tmp_path)).replace("/var/log/nginx", str(tmp_path))
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
    (tmp_path / "nginx.conf").write_text(main)
    certificate = "req -x509 -newkey ed25519 -nodes -subj /CN=wigwag -addext subjectAltName=IP:127.0.0.1"
    assert (
        run("openssl", *certificate.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem", cwd=tmp_path).returncode
        == 0
    )
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            eventually(lambda: is_listening(port))
            yield port
        finally:
            nginx.kill()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_through_nginx(server, proxy, tmp_path):
    certificate = str(tmp_path / "fullchain.pem")
    server.url, server.session.verify = f"https://127.0.0.1:{proxy}", certificate
    connection = HTTPSConnection("127.0.0.1", proxy, timeout=30, context=ssl.create_default_context(cafile=certificate))
    with Stream(server, connection=connection) as stream:
        assert stream.next()["revision"] == 1
        server.set("a/b", True)
        server.call("POST", f"{PRODUCTION}/flags/a%2Fb/kill")
        etag = stream.until(3)["etag"]
    response = server.request("GET", "/v1/flags", CLIENT)
    assert (response.headers["Content-Encoding"], response.headers["ETag"]) == ("gzip", etag)
    assert server.request("GET", "/v1/flags", CLIENT, {"If-None-Match": etag}).status_code == 304

    # Past nginx's default limit on a body.
    assert server.request("PUT", f"{PRODUCTION}/flags/c", data=b'{"value": 1}'.ljust(2**20 + 1)).status_code == 200

    assert server.call("GET", "/config/flags", token=CLIENT, userID="private")["flags"] == {"a/b": False}
    log = tmp_path / "wigwag.log"
    eventually(lambda: "/config/flags" in log.read_text())
    assert "private" not in log.read_text()


def test_a_backup_of_sqlite_taken_while_it_runs(server, tmp_path):
    server.set("a", "kept")
    with closing(sqlite3.connect(tmp_path / "data/wigwag.sqlite")) as live:
        live.execute("VACUUM INTO ?", [str(tmp_path / "backup.sqlite")])
    server.set("a", "lost")
    held = server.request("GET", "/v1/flags", CLIENT).headers["ETag"]
    server.kill()

    (tmp_path / "data").rename(tmp_path / "damaged")
    (tmp_path / "data").mkdir()
    shutil.copy(tmp_path / "backup.sqlite", tmp_path / "data/wigwag.sqlite")
    with Server("--data", tmp_path / "data", environment={}) as restored:
        assert restored.values() == {"a": "kept"}
        assert restored.set("a", "new")["revision"] == 3
        assert restored.request("GET", "/v1/flags", CLIENT, {"If-None-Match": held}).status_code == 200
