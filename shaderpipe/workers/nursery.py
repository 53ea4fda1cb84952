"""A process that loads all that a worker needs, once, and then forks each worker from itself. It is for Linux alone.

A worker then starts in milliseconds and shares most of its memory. The nursery runs no user's shader and has no
other thread when it forks, so it is safe to copy and does not crash.
"""

import gc
import os
import socket
import sys
import threading
from contextlib import suppress
from functools import cached_property
from importlib import import_module

_LONGEST_REQUEST = 4096
_KILLED = -9
_ENDED = b"status "


class Nursery:
    def __init__(self, home: str, changed: str, target: str) -> None:
        """It is itself a fork, so this process must have no other thread yet. It warms up for the `changed` file."""
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._pid = os.fork()
        if self._pid == 0:
            try:
                self._requests.close()
                os.setpgid(0, 0)  # Ctrl-C is for the parent.
                with open(os.devnull, "r+b") as nothing:
                    for stream in range(3):
                        os.dup2(nothing.fileno(), stream)
                os.chdir(home)
                _serve(theirs, changed, target)
            finally:
                os._exit(1)
        theirs.close()

    def start(self, scratch_name: str, kind: str) -> "Child":
        """Without waiting for it. Raises ConnectionError if the nursery has gone."""
        return Child(self._requests, f"{scratch_name} {kind}".encode()[:_LONGEST_REQUEST])

    def close(self) -> None:
        self._requests.close()
        with suppress(OSError):
            os.kill(self._pid, -_KILLED)
            os.waitpid(self._pid, 0)


class Child:
    """A worker, with as much of `Popen` as the pool uses.

    Both it and the nursery tell its id, since either may be killed first. The nursery later tells its exit status.
    """

    def __init__(self, requests: socket.socket, request: bytes) -> None:
        self.returncode: int | None = None
        self._requests = requests
        (their_in, our_in), *others = (os.pipe() for _ in range(4))
        self.stdin = os.fdopen(our_in, "wb")
        self.stdout, self.stderr, self._news = (os.fdopen(ours, "rb") for ours, _ in others)
        theirs = [their_in, *(each for _, each in others)]
        self._lock = threading.Lock()
        try:
            socket.send_fds(requests, [request], theirs)
        finally:
            for pipe in theirs:
                os.close(pipe)

    @property
    def pid(self) -> int:
        """Raises ProcessLookupError if the worker was never born."""
        with self._lock:
            if not self._born:
                raise ProcessLookupError
            return self._born

    @cached_property
    def _born(self) -> int:
        return int(self._news.readline() or 0)

    def wait(self) -> None:
        self.returncode = _KILLED  # If the nursery cannot say, something has killed that.
        with self._news, suppress(OSError):
            self._requests.send(b"%d" % self.pid)
            self.returncode = next((int(line[len(_ENDED) :]) for line in self._news if _ENDED in line), _KILLED)


def _serve(requests: socket.socket, changed: str, target: str) -> None:
    from shaderpipe.compilers.glslang import heap
    from shaderpipe.workers import early, kinds

    heap.use_huge_pages()
    first, loader = kinds.of_file(changed, target), early.load_beside(_import_all)
    is_warm = early.warm_up(first)
    news: dict[int, int] = {}
    while True:
        request, pipes, _, _ = socket.recv_fds(requests, _LONGEST_REQUEST, 4)
        if not request:
            return
        if not pipes:
            _tell(news[pid := int(request)], _status_of(pid), _ENDED)
            os.close(news.pop(pid))
            continue
        scratch_name, _, kind = request.decode().partition(" ")
        is_warm = is_warm or (not news and early.warm_up(kind))
        loader.join()
        gc.freeze()  # A collection would copy each page that it looks at.
        if (pid := os.fork()) == 0:
            _become_worker(scratch_name, pipes, [requests.detach(), *news.values()])
        with suppress(OSError):  # Both set it, so that it holds whichever runs first.
            os.setpgid(pid, pid)
        news[pid] = pipes.pop()
        _tell(news[pid], pid)
        for pipe in pipes:
            os.close(pipe)


def _import_all() -> None:
    import_module("shaderpipe.workers.worker").import_later_steps()


def _become_worker(scratch_name: str, pipes: list[int], spare: list[int]) -> None:
    try:
        os.setpgid(0, 0)
        *streams, news = pipes
        _tell(news, os.getpid())
        for stream, pipe in enumerate(streams):
            os.dup2(pipe, stream)
        for descriptor in (*pipes, *spare):
            os.close(descriptor)
        gc.enable()
        import_module("shaderpipe.workers.worker").work(scratch_name)
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _status_of(pid: int) -> int:
    with suppress(ChildProcessError):  # Whoever started the command has told the system to reap children for us.
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return 0


def _tell(pipe: int, number: int, label: bytes = b"") -> None:
    os.write(pipe, b"%s%d\n" % (label, number))
