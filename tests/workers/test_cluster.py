"""Builds on a real Dask scheduler and workers, all on the loopback interface."""

import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import shaderpipe
from shaderpipe.compilers.execute import execute
from shaderpipe.config.settings import Compiler, Limits
from shaderpipe.diagnostics import ShaderpipeError
from shaderpipe.workers import cluster
from shaderpipe.workers.cluster import Cluster
from shaderpipe.workers.cluster_worker import Identities, Refusal, _find, tools_of
from shaderpipe.workers.executor import Order
from support.jobs import make_job
from support.project import FRAGMENT, VERTEX, tree
from support.servers import free_port, is_listening, wait_until
from support.shaders import compile_glsl
from support.tools import missing, need_spirv_cross

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="Dask never starts under Wine: it waits for Windows' coarse clock"
)

SCHEDULER = """
import asyncio, sys, distributed
async def main():
    options = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    async with distributed.Scheduler(port=sys.argv[1], **options) as scheduler:
        await scheduler.finished()
asyncio.run(main())
"""
WORKER = """
import asyncio, sys, distributed
sys.modules.update(dict.fromkeys(sys.argv[3:]))
async def main():
    options = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0", nthreads=1, memory_limit=0)
    async with distributed.Worker(sys.argv[1], name=sys.argv[2], **options) as worker:
        await worker.finished()
asyncio.run(main())
"""
# A compiler whose shader tells it what to do. It notes the Dask worker that it runs under.
SCRIPT = """\
#!{python} -S
import os, sys, time
words = open(sys.argv[1]).read()
open(os.path.join({folder!r}, "ran on " + os.environ.get("WORKER", "the client")), "w").close()
while "hang" in words and not os.path.exists(os.path.join({folder!r}, "go on")):
    time.sleep(0.02)
if "crash" in words:
    os.kill(os.getppid(), 9)
open(sys.argv[2], "wb").write({spirv!r})
"""


class Farm:
    def __init__(self, folder):
        try:
            import distributed
        except ImportError:
            missing("shaderpipe[cluster]")
        self.folder, self.processes = folder, {}
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self._start("scheduler", SCHEDULER, [port], {})
        wait_until(lambda: is_listening(port))
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, name, code, arguments, env):
        env = {**os.environ, "WORKER": name, "DASK_TEMPORARY_DIRECTORY": str(self.folder), **env}
        with open(self.folder / f"{name}.log", "w") as log:
            command = [sys.executable, "-c", code, *map(str, arguments)]
            self.processes[name] = subprocess.Popen(command, cwd=self.folder, env=env, stdout=log, stderr=log)

    def add(self, *names, without=(), **env):
        for name in names:
            self._start(name, WORKER, [self.address, name, *without], env)
        self._wait_for_workers()

    def kill(self, *names):
        for name in names:
            process = self.processes.pop(name)
            process.kill()
            process.wait()
        if "scheduler" in self.processes:
            self._wait_for_workers()

    def close(self):
        self.client.close(timeout=2)
        self.kill(*self.processes)

    def _wait_for_workers(self):
        wait_until(lambda: len(self.client.nthreads()) == len(self.processes) - 1)


@pytest.fixture(scope="module")
def shared_farm(tmp_path_factory):
    with closing(Farm(tmp_path_factory.mktemp("farm"))) as farm:
        yield farm


@pytest.fixture
def farm(shared_farm):
    """The workers `a` and `b`, which are started again only if a test has ended them."""
    shared_farm.kill(*shared_farm.processes.keys() - {"scheduler", "a", "b"})
    shared_farm.add(*{"a", "b"} - shared_farm.processes.keys())
    return shared_farm


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "bin" / "scripted"
    path.parent.mkdir()
    path.write_text(SCRIPT.format(python=sys.executable, folder=str(tmp_path), spirv=compile_glsl(FRAGMENT)))
    path.chmod(0o755)
    return path


def scripted_job(script, words="", **fields):
    compiler = Compiler("command", command=(str(script), "{input}", "{output}"))
    return make_job({"a.frag": f"{FRAGMENT}// {words}\n"}, compiler=compiler, **fields)


def plain_jobs(count):
    return [make_job({"a.frag": FRAGMENT.replace("0.25", f"{number}.0")}) for number in range(count)]


def submit(executor, jobs):
    """A future also fails if it is given a second outcome."""
    futures = [Future() for _ in jobs]
    for job, future in zip(jobs, futures, strict=True):
        executor.submit(Order(job, "job"), future.set_result)
    return futures


def outcomes(futures):
    return [future.result(120).answer.outcome for future in futures]


def ran_on(script):
    return {path.name.removeprefix("ran on ") for path in script.parents[1].glob("ran on *")}


def test_the_farm_listens_on_loopback_only(farm):
    sockets = [each for process in farm.processes.values() for each in psutil.Process(process.pid).net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_the_outputs_equal_a_local_builds(farm, project, tmp_path):
    need_spirv_cross()
    config = f"""
        [compile]
        optimize = "performance"
        [programs.other]
        stages = ["a.vert"]
        partial = true
        apis = ["wgpu", "opengl"]
        [programs.mesh]
        stages = ["a.vert", "a.frag"]
        variants = {{ A = {list(range(15))}, B = {list(range(10))} }}
    """
    fragment = FRAGMENT.replace("layout", '#include "tone.glsl"\nlayout', 1).replace("0.25", "TONE")
    project.write({"shaderpipe.toml": config, "a.vert": VERTEX, "a.frag": fragment})
    project.write({"tone.glsl": "#define TONE A * 10 + B\n", "broken.frag": FRAGMENT.replace("uv,", "vu,")})
    local = project.json("build", "-o", "local")
    farm.client.get_task_stream()
    env = {"SHADERPIPE_SCHEDULER": farm.address, "SHADERPIPE_CACHE_DIR": str(tmp_path / "empty")}
    remote = project.json("build", "-o", "remote", env=env)
    assert (remote["compiled"], remote["diagnostics"]) == (152, local["diagnostics"])
    assert tree(project.root / "remote") == tree(project.root / "local")
    batches = farm.client.get_task_stream()
    assert len({batch["worker"] for batch in batches}) == 2
    assert len(batches) < 152


def test_the_python_api_takes_the_scheduler_from_the_environment(farm, project, monkeypatch):
    monkeypatch.setenv("SHADERPIPE_SCHEDULER", farm.address)
    with distributed_tasks(farm) as tasks:
        assert not project.write({"a.frag": FRAGMENT}).build().diagnostics
    assert tasks.data


def distributed_tasks(farm):
    return sys.modules["distributed"].get_task_stream(farm.client)


def test_a_crash_or_a_hang_costs_one_job(farm, script):
    jobs = [scripted_job(script) for _ in range(12)]
    jobs[3], jobs[7] = scripted_job(script, "crash"), scripted_job(script, "hang", limits=Limits(compile_seconds=0.5))
    with closing(Cluster(farm.address)) as executor:
        found = outcomes(submit(executor, jobs))
        assert executor.warnings() == []
    failed = {index: outcome.diagnostics[0].code for index, outcome in enumerate(found) if outcome.output is None}
    assert failed == {3: "compiler-crash", 7: "compiler-timeout"}


def test_a_worker_that_joins_later_with_another_shaderpipe_or_none_is_refused(farm, script, tmp_path):
    shutil.copytree(Path(shaderpipe.__file__).parent, tmp_path / "other" / "shaderpipe")
    with open(tmp_path / "other" / "shaderpipe" / "compilers" / "glsl.py", "a") as file:
        file.write("# The same version number, and other code.\n")
    with closing(Cluster(farm.address)) as executor:
        outcomes(submit(executor, plain_jobs(1)))
        farm.add("other", PYTHONPATH=str(tmp_path / "other"))
        farm.add("none", without=["shaderpipe"])
        assert all(outcome.output for outcome in outcomes(submit(executor, [scripted_job(script)] * 24)))
        (warning,) = executor.warnings()
    assert ran_on(script) == {"a", "b"}
    assert "has a different shaderpipe" in warning.message
    assert "cannot run shaderpipe" in warning.message


def test_the_command_warns_once_of_a_refused_worker(farm, project):
    farm.add("none", without=["shaderpipe"])
    project.write({f"a{number}.frag": FRAGMENT for number in range(30)})
    done = project.run("build", env={"SHADERPIPE_SCHEDULER": farm.address})
    assert done.returncode == 0
    assert [line.split(": ")[1] for line in done.stderr.splitlines() if line[:1].strip()] == ["warning"]
    assert "cannot run shaderpipe" in done.stderr
    assert project.run("build").stderr == ""


def test_the_users_compiler_counts_by_content_wherever_it_is(script, tmp_path):
    (tool,) = tools_of(scripted_job(script))
    digest = Identities().of(tool)
    moved = script.parent.rename(tmp_path / "elsewhere") / script.name
    with pytest.raises(Refusal, match="has no scripted"):
        _find(tool, digest, Identities())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(moved.parent))
        assert _find(tool, digest, Identities()).command[0] == str(moved)
        moved.write_text(moved.read_text() + "# A new release.\n")
        with pytest.raises(Refusal, match="has a different scripted"):
            _find(tool, digest, Identities())


def test_a_cluster_where_every_worker_has_another_compiler_stops_the_build(farm, project, script, monkeypatch):
    # The same program, but only this machine has a library of the compiler's on its search path.
    (script.parents[1] / "mine").mkdir()
    (script.parents[1] / "mine" / "libglslang.so").write_text("patched")
    script.write_bytes(script.read_bytes().replace(b"import os", b"'''libglslang.so\0'''\nimport os"))
    monkeypatch.setenv(
        "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH", str(script.parents[1] / "mine")
    )
    command = f'["{script}", "{{input}}", "{{output}}"]'
    config = f'[cluster]\nscheduler = "{farm.address}"\n[compile.glsl]\ncompiler = {command}'
    (error,) = project.write({"shaderpipe.toml": config, "a.frag": FRAGMENT}).build().diagnostics
    assert (error.severity, error.code) == ("error", "cluster-unavailable")
    assert error.message.count("has a different scripted") == 2


def test_a_worker_killed_midway_changes_nothing(farm, script):
    jobs = plain_jobs(100)
    with closing(Cluster(farm.address)) as executor:
        futures = submit(executor, [jobs[0], scripted_job(script, "hang"), *jobs[1:]])
        wait_until(lambda: ran_on(script))
        farm.kill(*ran_on(script))
        (script.parents[1] / "go on").touch()
        assert outcomes(futures[1:2])[0].output
        assert outcomes([futures[0], *futures[2:]]) == list(map(execute, jobs))
        assert executor.warnings() == []
    assert ran_on(script) == {"a", "b"}


@pytest.mark.parametrize(("victim", "words"), [("only", "has no workers"), ("scheduler", "")])
def test_a_cluster_lost_midway_leaves_the_rest_to_this_machine(tmp_path, script, monkeypatch, victim, words):
    jobs = plain_jobs(50)
    with closing(Farm(tmp_path)) as farm:
        with monkeypatch.context() as patch, pytest.raises(ShaderpipeError, match="has no workers"):
            patch.setattr(cluster, "PATIENCE_SECONDS", 2)
            Cluster(farm.address)
        farm.add("only")
        with closing(Cluster(farm.address)) as executor:
            futures = submit(executor, [jobs[0], scripted_job(script, "hang"), *jobs[1:]])
            wait_until(lambda: ran_on(script))
            monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
            farm.kill(victim)
            wait_until(lambda: "the client" in ran_on(script))
            (script.parents[1] / "go on").touch()
            assert outcomes([futures[0], *futures[2:]]) == list(map(execute, jobs))
            assert outcomes([futures[1], *submit(executor, jobs[:1])])[0].output
            (warning,) = executor.warnings()
    assert f"{words}, so the rest was compiled here" in warning.message


@pytest.mark.parametrize("scheme", ["tcp", "nonsense"])
def test_no_scheduler(project, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        project.write({"shaderpipe.toml": f'[cluster]\nscheduler = "{address}"'})
        assert project.build().ok, "there is nothing to compile"
        (error,) = project.write({"a.frag": FRAGMENT}).build().diagnostics
    assert error.message.startswith(f"the cluster at {address} cannot be reached")


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ShaderpipeError) as raised:
        Cluster("tcp://127.0.0.1:0")
    assert "shaderpipe[cluster]" in raised.value.diagnostics[0].hint
