"""The `shaderpipe` command. Nothing outside this package prints."""

import atexit
import gc
import os
import sys


def main() -> int:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, and the next file to be opened would take its number.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows gives a pipe a legacy code page, in which many paths cannot be written.
            legacy = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if legacy else None, errors="backslashreplace")
    try:
        status = {"build": _build, "check": _build, "watch": _watch}.get("".join(sys.argv[1:2]), _run)()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        # The commands report their own files, which leaves the current folder and the standard streams.
        print(f"shaderpipe: error: cannot use the current folder or the output: {error.strerror}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return status


def _build() -> int:
    # One build makes few cycles, and looking for them slows its imports and its exit.
    gc.disable()
    atexit.register(gc.freeze)
    from shaderpipe.cli import memo

    answer = memo.replay()
    if isinstance(answer, int):
        return answer
    from shaderpipe.workers.spawn import head_start

    # Something has changed, so a compiler will most likely be needed. It starts while we find out.
    with head_start(*answer):
        return _run()


def _watch() -> int:
    from shaderpipe.workers.spawn import head_start

    with head_start("", ""):
        return _run()


def _run() -> int:
    from shaderpipe.cli import arguments

    return arguments.run(sys.argv[1:])
