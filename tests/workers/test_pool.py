"""How work is spread over local workers."""

from contextlib import closing
from queue import SimpleQueue

import pytest

from shaderpipe.coordinator.runner import Runner
from shaderpipe.workers import pool, spawn
from shaderpipe.workers.backlog import Backlog, Task
from shaderpipe.workers.executor import Order, Reply
from shaderpipe.workers.fill import fill
from support.jobs import make_job
from support.project import FRAGMENT, VERTEX, tree, wait_until

VARIANTS = f'[programs.uber]\nstages = ["a.vert", "u.frag"]\nvariants.A = {list(range(100))}\n'
FILES = {"a.vert": VERTEX, "u.frag": FRAGMENT.replace("0.25", "A"), "shaderpipe.toml": VARIANTS}


def order(padding, version="450"):
    return Order(make_job({"a.frag": FRAGMENT.replace("450", version) + " " * padding}), f"{padding}")


class Idle:
    """A worker that has no process, and keeps what it is sent."""

    timed_out, running = False, None

    def __init__(self, kind):
        self.warm, self.tasks = {"", kind}, []
        self.send = self.tasks.extend

    def has_enough(self):
        return False

    def kill(self):
        pass


@pytest.fixture
def idle(monkeypatch):
    """The workers that a pool has started."""
    started = []
    monkeypatch.setattr(pool, "Worker", lambda kind: started.append(Idle(kind)) or started[-1])
    monkeypatch.setattr(pool.Pool, "_collect", lambda self, worker: None)
    monkeypatch.setattr(pool, "_PATIENCE_SECONDS", 600)
    return started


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
    assert [[task.order.key for task in backlog.take(16, backlog.next_kind())] for _ in range(3)] == [
        ["2000000"],
        ["1000000"],
        ["1000", "10"],
    ]


@pytest.mark.parametrize(("count", "padding", "workers"), [(20, 0, 1), (4, 4_000_000, 3)])
def test_only_the_workers_start_that_the_work_repays(monkeypatch, count, padding, workers):
    started, replies, real = [], SimpleQueue(), pool.Worker
    monkeypatch.setattr(pool, "Worker", lambda kind: started.append(1) or real(kind))
    monkeypatch.setattr(pool, "_PATIENCE_SECONDS", 600)
    with closing(pool.Pool(3)) as executor:
        for _ in range(count):
            executor.submit(order(padding), replies.put)
        assert all(replies.get(timeout=300).answer.outcome.output for _ in range(count))
    assert len(started) == workers


@pytest.mark.parametrize(("forks", "workers"), [(False, 1), (True, 6)])
def test_less_work_repays_a_worker_that_is_forked(monkeypatch, idle, forks, workers):
    monkeypatch.setattr(spawn, "has_nursery", lambda: forks)
    with closing(pool.Pool(16)) as executor:
        for _ in range(300):
            executor.submit(order(0), print)
    assert len(idle) == workers


def test_a_rare_kind_goes_first_to_one_worker_and_last_to_the_others():
    backlog = Backlog()
    for version in ["450"] * 9 + ["460"]:
        backlog.add(Task.of(order(0, version), print))
    common, rare = backlog.kinds
    assert backlog.next_kind({common}, [{common}]) == rare
    assert backlog.next_kind({common, rare}, [{common}]) == rare
    assert backlog.next_kind({common}, [{common, rare}]) == common


@pytest.mark.parametrize("patience", [600, 0.01])
def test_a_little_work_waits_for_a_warm_worker_but_not_for_long(monkeypatch, idle, patience):
    monkeypatch.setattr(pool, "_PATIENCE_SECONDS", patience)
    with closing(pool.Pool(2)) as executor:
        executor.submit(order(4_000_000, "460"), print)
        executor.submit(order(4_000_000), print)
        _, cold = idle
        cold.tasks.clear()
        executor.submit(order(0, "460"), print)
        assert wait_until(lambda: cold.tasks) if patience < 1 else not cold.tasks


def test_orders_that_take_turns_name_each_job_before_it_runs_and_are_answered_in_order():
    orders = [Order(make_job({"a.frag": FRAGMENT.replace("0.25", text)}), text) for text in ("0.5", "nothing", "2")]
    *said, good, bad, other = fill(orders)
    assert said == [(0, "0.5"), (1, "nothing"), (2, "2")] * 2 + [None]
    assert [bool(each.answer.outcome.output) for each in (good, bad, other)] == [True, False, True]
    assert [good, bad, other] == [each for one in orders for each in fill([one]) if isinstance(each, Reply)]


@pytest.mark.parametrize("in_a_job", [True, False])
def test_an_order_that_ends_its_worker_fails_alone(in_a_job):
    """Both faults are ours to provoke: no job may lack its stage, and no order its `known`."""
    orders, replies = [order(100 - number) for number in range(60)], SimpleQueue()
    broken = orders[40].work._replace(stage=None)
    orders[40] = orders[40]._replace(**{"work": broken} if in_a_job else {"known": None})
    with closing(pool.Pool(1)) as executor:
        for number, each in enumerate(orders):
            executor.submit(each, lambda reply, number=number: replies.put((number, reply.answer.outcome)))
        outcomes = dict(replies.get(timeout=300) for _ in orders)
    assert [number for number, outcome in outcomes.items() if not outcome.output] == [40]
    assert outcomes[40].diagnostics[0].message.startswith("the compiler crashed" if in_a_job else "a worker ended")
