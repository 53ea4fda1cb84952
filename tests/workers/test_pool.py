"""How work is spread over local workers."""

from contextlib import closing
from queue import SimpleQueue

import pytest

from shaderpipe.coordinator.runner import Runner
from shaderpipe.workers import pool
from shaderpipe.workers.backlog import Backlog, Task
from shaderpipe.workers.executor import Order
from support.jobs import make_job
from support.project import FRAGMENT, VERTEX, tree

VARIANTS = f'[programs.uber]\nstages = ["a.vert", "u.frag"]\nvariants.A = {list(range(100))}\n'
FILES = {"a.vert": VERTEX, "u.frag": FRAGMENT.replace("0.25", "A"), "shaderpipe.toml": VARIANTS}


def order(padding):
    return Order(make_job({"a.frag": FRAGMENT + " " * padding}), f"{padding}")


@pytest.mark.parametrize("optimize", ["none", "performance"])
def test_any_number_of_workers_gives_the_same_bytes(project, tmp_path, optimize):
    project.write(FILES | {f"p{n}.vert": VERTEX for n in range(20)})
    project.write({f"p{n}.frag": FRAGMENT.replace("0.25", f"{n}.5") for n in range(20)})
    project.write({"shaderpipe.toml": f'compile.optimize = "{optimize}"\n{VARIANTS}'})
    built = []
    for jobs in (1, 2, 7):
        cache = {"SHADERPIPE_CACHE_DIR": str(tmp_path / f"cache {jobs}")}
        report = project.json("build", "-j", jobs, "-o", tmp_path / f"out {jobs}", env=cache)
        built.append((report["ok"], report["compiled"], report["diagnostics"], tree(tmp_path / f"out {jobs}")))
    assert built[0][:2] == (True, 141) and built == built[:1] * 3


def test_the_variants_of_one_program_are_orders_of_their_own(project, monkeypatch):
    orders, submit = [], Runner._submit
    monkeypatch.setattr(Runner, "_submit", lambda self, each: (orders.append(each), submit(self, each)))
    assert project.write(FILES).build().compiled == 101
    assert sum(each.part for each in orders) == 101


def test_the_longest_work_goes_first():
    backlog = Backlog()
    for padding in (10, 2_000_000, 1000, 1_000_000):
        backlog.add(Task.of(order(padding), print))
    assert [[task.order.key for task in backlog.take(16)] for _ in range(3)] == [
        ["2000000"],
        ["1000000"],
        ["1000", "10"],
    ]


@pytest.mark.parametrize(("count", "padding", "workers"), [(20, 0, 1), (4, 4_000_000, 3)])
def test_only_the_workers_start_that_the_work_repays(monkeypatch, count, padding, workers):
    started, replies, real = [], SimpleQueue(), pool.Worker
    monkeypatch.setattr(pool, "Worker", lambda: started.append(1) or real())
    monkeypatch.setattr(pool, "_PATIENCE_SECONDS", 600)
    with closing(pool.Pool(3)) as executor:
        for _ in range(count):
            executor.submit(order(padding), replies.put)
        assert all(replies.get(timeout=300).answer.outcome.output for _ in range(count))
    assert len(started) == workers
