"""Starts a command so that it can be ended as a user would end it, on any system."""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_ON_WINDOWS = sys.platform == "win32"
KILLED = signal.SIGTERM if _ON_WINDOWS else -signal.SIGKILL
"""The exit status after SIGKILL. On Windows it is psutil's choice."""

# Ctrl-C goes to every process of a console, and only one of them can send it.
_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
if kernel.AttachConsole(int(sys.argv[1])):
    assert kernel.SetConsoleCtrlHandler(None, True) and kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def start(command, ending=None, **options):
    """For Ctrl-C on Windows it gets a hidden console. Not for a kill, after which Wine's may keep the pipes open."""
    flags = subprocess.CREATE_NO_WINDOW if _ON_WINDOWS and ending == "SIGINT" else 0
    return psutil.Popen(command, creationflags=flags, **options)


def workers(process):
    """On Linux, they are the children of its nursery.

    On Windows, not the host of its console, nor a child that is still being created.

    Wine leaves such a child suspended if its parent is killed. Its one thread tells it from a worker: the CPU times
    that Wine gives are those of the process that asks.
    """
    if sys.platform == "linux":
        with suppress(psutil.NoSuchProcess):
            return [worker for nursery in process.children() for worker in nursery.children()]
        return []
    return [child for child in process.children() if not _ON_WINDOWS or _runs_python(child)]


def _runs_python(process):
    try:
        return process.cmdline()[:1] == [sys.executable] and process.num_threads() > 1
    except (psutil.Error, OSError):
        return False


def send(process, name):
    if not _ON_WINDOWS:
        process.send_signal(getattr(signal, name))
    elif name == "SIGINT":
        subprocess.run([sys.executable, "-S", "-c", _CTRL_C, str(process.pid)], capture_output=True, check=True)
    else:
        process.kill()
