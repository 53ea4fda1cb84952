"""The team's cache: two machines that share results, and every way in which the store can let a build down."""

import base64
import json
import os
import re
import shutil
import socket
import sys
import threading
from queue import SimpleQueue

import pytest

from shaderpipe.cache import entry, shared
from shaderpipe.cache.shared import SharedCache
from shaderpipe.compilers.job import Outcome
from shaderpipe.config.settings import Cache
from support.project import FRAGMENT, VERTEX, Project, tree
from support.servers import nginx, scripted_server, wait_until
from support.tools import REPOSITORY, need, run

KEYS = [f"{number:032x}" for number in range(2000)]
SECRET = "open-sesame"


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    monkeypatch.setattr(shared, "_resting_until", {})
    for name in ("SHADERPIPE_CACHE_TOKEN", "SHADERPIPE_CACHE_UPLOAD"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Makes a fresh checkout with an empty local cache, builds it, and gives the project and the result."""
    count = iter(range(100))

    def build(address, settings="", command=False):
        folder = tmp_path / f"machine {next(count)}"
        monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(folder / "cache"))
        config = f"[cache]\nshared = '{address}'\ntimeout_seconds = 60\n{settings}" if address else ""
        project = Project(folder / "game").write({"a.vert": VERTEX, "a.frag": FRAGMENT, "shaderpipe.toml": config})
        return project, project.run("build") if command else project.build()

    return build


def webdav():
    """The manual's own configuration."""
    manual = (REPOSITORY / "docs" / "teams.md").read_text(encoding="utf-8")
    return re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace("/var/cache/shaders", "data")


@pytest.fixture(params=["folder", "nginx"])
def store(request, tmp_path):
    """Its address, and the folder that it keeps entries in."""
    if request.param == "folder":
        (tmp_path / "team").mkdir()
        yield tmp_path / "team", tmp_path / "team"
    else:
        with nginx(tmp_path / "nginx", webdav()) as port:
            yield f"http://127.0.0.1:{port}/shaders/", tmp_path / "nginx" / "data"


def data_of(key):
    return entry.encode(key, Outcome(key.encode()))


def hit(request):
    request.reply(200, json.dumps({"stdoutRaw": base64.b64encode(data_of(KEYS[0])).decode()}).encode())


def use(address, keys=KEYS[:1], uploads=(), seconds=60):
    """One build's use of a store: what it was given for the keys, and its warning."""
    cache = SharedCache(Cache(shared=str(address), upload=bool(uploads), timeout_seconds=seconds))
    answers = SimpleQueue()
    for key in keys:
        cache.fetch(key, lambda data, key=key: answers.put((key, data)))
    found = dict(answers.get(timeout=120) for _ in keys)
    for key in uploads:
        cache.offer(key, data_of(key))
    warnings = cache.finish()
    assert answers.empty()
    assert [(each.severity, each.code) for each in warnings] in ([], [("warning", "cache-unavailable")])
    return [found[key] for key in keys], "".join(f"{each.message}; {each.hint}" for each in warnings)


def test_what_one_machine_uploads_another_need_not_compile(machine, store, monkeypatch):
    address, folder = store
    alone, result = machine(address)
    assert (result.compiled, result.diagnostics) == (2, ())
    assert tree(folder) == {}, "it is read-only unless told otherwise"
    monkeypatch.setenv("SHADERPIPE_CACHE_UPLOAD", "0")
    machine(address, "upload = true")
    assert tree(folder) == {}

    monkeypatch.setenv("SHADERPIPE_CACHE_UPLOAD", "1")
    assert machine(address)[1].diagnostics == ()
    monkeypatch.delenv("SHADERPIPE_CACHE_UPLOAD")
    second, result = machine(address)
    assert (result.compiled, result.cached, result.diagnostics) == (0, 2, ())
    assert tree(second.output) == tree(alone.output)

    shutil.rmtree(folder)
    shutil.rmtree(second.output)
    assert second.build().compiled == 0, "downloads are kept in the local cache"


@pytest.mark.parametrize("damage", ["swap", "cut", "empty"])
def test_damaged_entries_cost_one_warning_and_are_repaired(machine, store, damage):
    address, folder = store
    first, _ = machine(address, "upload = true")
    entries = tree(folder)
    stored = list(entries.values())
    for name, other in zip(entries, stored[1:] + stored[:1], strict=True):
        (folder / name).write_bytes({"swap": other, "cut": entries[name][:-10], "empty": b""}[damage])
    second, result = machine(address, "upload = true")
    assert result.compiled == 2
    assert ["sent damaged data" in each.message for each in result.diagnostics] == [True]
    assert tree(second.output) == tree(first.output)
    assert tree(folder) == entries


def test_many_entries_and_no_thread_left(store):
    assert use(store[0], KEYS[:300], uploads=KEYS[:200]) == ([None] * 300, "")
    assert use(store[0], KEYS[:300]) == ([*map(data_of, KEYS[:200]), *[None] * 100], "")
    wait_until(lambda: "shared cache" not in [thread.name for thread in threading.enumerate()])


def test_a_folder_is_made_but_not_the_drive_that_it_is_on(tmp_path, project):
    assert "cannot be read" in use(tmp_path / "team")[1]
    assert "cannot be read" in use(tmp_path / "drive" / "team", uploads=KEYS[:1])[1]
    assert use(tmp_path / "team", uploads=KEYS[:3])[1] == ""
    assert "3 files" in project.run("cache", "stats", env={"SHADERPIPE_CACHE_DIR": str(tmp_path / "team")}).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_hung_folder(tmp_path):
    pipe = tmp_path / "entries" / "0" / KEYS[0]
    pipe.parent.mkdir(parents=True)
    os.mkfifo(pipe)
    found, warning = use(tmp_path, seconds=0.1)
    open(pipe, "wb").close()
    assert found == [None]
    assert "kept the build waiting for 0.1 s" in warning


def test_requests_follow_the_rules_of_bazel_remote():
    with scripted_server(lambda request: request.reply(200 if request.body else 404)) as server:
        use(f"{server.url}/instance", uploads=KEYS[:1])
    get, put = server.requests
    assert re.fullmatch("/instance/ac/[0-9a-f]{64}", put.path)
    assert get.headers["Accept"] == put.headers["Content-Type"] == "application/json"
    assert json.loads(put.body) == {"stdoutRaw": base64.b64encode(data_of(KEYS[0])).decode()}


def test_look_ups_run_side_by_side():
    together = threading.Barrier(16)
    with scripted_server(lambda request: (together.wait(60), request.reply(404))) as server:
        assert use(server.url, KEYS[:16]) == ([None] * 16, "")


def test_connections_are_used_again():
    with scripted_server(lambda request: request.reply(404, b"no such entry")) as server:
        use(server.url, KEYS[:200])
    assert len({request.client_address for request in server.requests}) <= 32


def hang(request):
    request.server.ended.wait()


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
    while not request.server.ended.wait(0.01):
        request.wfile.write(b" ")


def dawdle(request):
    """Each answer comes well within the timeout."""
    request.server.ended.wait(0.2)
    request.reply(404)


@pytest.mark.parametrize("behave", [hang, drip, dawdle])
def test_a_slow_server_is_given_up_and_then_left_alone(behave):
    with scripted_server(behave) as server:
        found, warning = use(server.url, KEYS, seconds=0.5)
        assert found == [None] * len(KEYS)
        assert "kept the build waiting for 0.5 s" in warning
        assert "too slow a moment ago" in use(server.url, seconds=0.5)[1]
        assert len(server.requests) < len(KEYS) / 4


def test_hung_uploads_are_given_up():
    with scripted_server(hang) as server:
        assert "kept the build waiting" in use(server.url, [], uploads=KEYS, seconds=0.2)[1]


def flood(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while True:
        request.wfile.write(bytes(1 << 20))


def raw(data):
    return lambda request: (request.wfile.write(data), request.connection.shutdown(socket.SHUT_RDWR))


@pytest.mark.parametrize(
    ("behave", "words"),
    [
        (lambda request: request.reply(500), "refused a look-up with HTTP status 500"),
        (lambda request: request.reply(503, **{"Retry-After": 3600}), "HTTP status 503"),
        (lambda request: request.reply(401), "check SHADERPIPE_CACHE_TOKEN"),
        (lambda request: request.reply(307, Location=request.path), "HTTP status 307"),
        (lambda request: request.reply(200, b"<html>Please log in</html>"), "sent damaged data"),
        (lambda request: request.reply(200, b'{"stdoutRaw": 1}'), "sent damaged data"),
        (lambda request: request.reply(200, b"[]"), "sent damaged data"),
        (flood, "sent damaged data"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{"), "broke off"),
        (raw(b"SSH-2.0\r\n"), "broke off"),
        (raw(b""), "broke off"),
    ],
)
def test_a_server_that_misbehaves(behave, words):
    with scripted_server(behave) as server:
        found, warning = use(server.url)
    assert found == [None]
    assert words in warning


def test_one_passing_fault_is_forgiven():
    with scripted_server(lambda request: hit(request) if server.requests[1:] else request.reply(503)) as server:
        assert use(server.url) == ([data_of(KEYS[0])], "")


def test_a_server_that_turns_one_request_away_still_serves_the_rest():
    paths = []

    def behave(request):
        paths.append(request.path)
        request.reply(429 if request.path == paths[0] else 404)

    with scripted_server(behave) as server:
        _, warning = use(server.url, KEYS[:300])
    assert "429" in warning and len(set(paths)) == 300


def test_too_many_requests_are_tried_again():
    with scripted_server(lambda request: hit(request) if server.requests[2:] else request.reply(429)) as server:
        assert use(server.url) == ([data_of(KEYS[0])], "")


def test_a_server_that_is_down_costs_the_command_one_warning_and_shows_no_secret(machine, monkeypatch):
    monkeypatch.setenv("SHADERPIPE_CACHE_TOKEN", f"{SECRET}-token")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}/c"
        project, done = machine(f"http://me:{SECRET}@{place}?sig={SECRET}", command=True)
    assert done.returncode == 0
    assert done.stderr.count("warning: ") == 1
    assert f"the team's cache at http://{place} cannot be reached: " in done.stderr
    assert SECRET not in done.stdout + done.stderr
    assert not any(f"{SECRET}-token".encode() in data for data in tree(project.root.parent).values())


@pytest.mark.parametrize("address", ["ftp://me:{}@127.0.0.1", "http://me:{}/x@127.0.0.1", "http://me:1/{}@127.0.0.1"])
def test_a_bad_address_is_not_shown(address):
    warning = use(address.format(SECRET))[1]
    assert "is not an http or https URL" in warning
    assert SECRET not in warning


@pytest.mark.parametrize(
    ("token", "credentials", "header"),
    [
        (f"{SECRET}\n", "", f"Bearer {SECRET}"),
        ("me:a@b", "", "Basic bWU6YUBi"),
        ("", "me:a%40b@", "Basic bWU6YUBi"),
        (SECRET, "me:a%40b@", f"Bearer {SECRET}"),
    ],
)
def test_credentials_go_to_the_server_and_no_further(monkeypatch, token, credentials, header):
    def redirect(request):
        request.reply(307, Location=other.url + "/x" if request.path == "/moved" else "/moved")

    monkeypatch.setenv("SHADERPIPE_CACHE_TOKEN", token)
    with scripted_server(hit) as other, scripted_server(redirect) as server:
        assert use(server.url.replace("//", f"//{credentials}")) == ([data_of(KEYS[0])], "")
    assert [request.headers["Authorization"] for request in server.requests + other.requests] == [header, header, None]


@pytest.mark.parametrize("token", [f"{SECRET}\nmore", f"{SECRET}影"])
def test_a_token_that_cannot_be_sent_is_not_shown(monkeypatch, token):
    monkeypatch.setenv("SHADERPIPE_CACHE_TOKEN", token)
    with scripted_server(hit) as server:
        warning = use(server.url)[1]
    assert "SHADERPIPE_CACHE_TOKEN" in warning
    assert SECRET not in warning


def test_nginx_that_lets_only_ci_write(tmp_path, monkeypatch):
    (tmp_path / "users").write_text(f"ci:{{PLAIN}}{SECRET}\n")
    guard = f'limit_except GET {{ auth_basic "shaders"; auth_basic_user_file "{tmp_path / "users"}"; }}\n}}'
    with nginx(tmp_path / "nginx", webdav().replace("}", guard)) as port:
        address = f"http://127.0.0.1:{port}/shaders"
        assert "refused an upload with HTTP status 401" in use(address, uploads=KEYS[:1])[1]
        monkeypatch.setenv("SHADERPIPE_CACHE_TOKEN", f"ci:{SECRET}")
        assert use(address, uploads=KEYS[:1]) == ([None], "")
        monkeypatch.delenv("SHADERPIPE_CACHE_TOKEN")
        assert use(address) == ([data_of(KEYS[0])], "")


def test_https_checks_the_certificate(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    run(
        need("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    )
    directives = f'ssl_certificate "{certificate}"; ssl_certificate_key "{key}"; {webdav()}'
    with nginx(tmp_path / "nginx", directives, "ssl") as port:
        address = f"https://127.0.0.1:{port}/shaders"
        assert "could not make a secure connection" in use(address)[1]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert use(address, uploads=KEYS[:1]) == ([None], "")
        assert use(address) == ([data_of(KEYS[0])], "")
