"""A copy of the example project, and its games running on lavapipe."""

import os
import queue
import shutil
import signal
import struct
import subprocess
import sys
import sysconfig
import threading
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from shaderpipe.files.disk import patiently
from support.audit import on_lavapipe
from support.bindings import need_lavapipe
from support.project import COMMAND, Project
from support.tools import REPOSITORY, missing, need, need_sdl3, need_spirv_cross, run


class Running:
    """A process whose lines, from both of its streams, are read as they come."""

    def __init__(self, command, **options):
        self._process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self._process.stdout as stream:
            for line in stream:
                self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def until(self, wanted):
        """The lines up to and including the next that `wanted` accepts."""
        lines = []
        while not lines or not wanted(lines[-1]):
            try:
                lines.append(self._lines.get(timeout=120))
            except queue.Empty:
                pytest.fail(f"{self._process.args} went quiet after {lines}")
            assert lines[-1] is not None, f"{self._process.args} ended after {lines[:-1]}"
        return lines

    def interrupt(self):
        """Presses Ctrl-C, and returns the exit status with the lines that were not read."""
        self._process.send_signal(signal.SIGINT)
        return self._process.wait(120), list(iter(self._lines.get, None))

    def close(self):
        self._process.terminate()
        self._process.wait()


class Example(Project):
    def __init__(self, root, cache):
        shutil.copytree(REPOSITORY / "example_project", root, ignore=shutil.ignore_patterns("build", "*.bmp"))
        super().__init__(root)
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        self.environment = {**os.environ, "PATH": path, "SHADERPIPE_CACHE_DIR": str(cache)}
        self.processes = ExitStack()

    def edit(self, name, old, new):
        """Saves by renaming, so that a watcher builds once."""
        shutil.copyfile(self.root / name, self.root / "draft")
        super().edit("draft", old, new)
        patiently(os.replace, self.root / "draft", self.root / name)

    def command(self, *command):
        return run(*command, cwd=self.root, env=self.environment, encoding="utf-8")

    def start(self, *command, env=None):
        running = Running(command, cwd=self.root, env={**self.environment, **(env or {})})
        self.processes.callback(running.close)
        return running

    def shaderpipe(self, *arguments):
        return self.command(*COMMAND, *arguments)

    def game(self, language, *options):
        """Builds a game as the README says, and returns its command and its environment."""
        need_lavapipe()
        drivers = os.pathsep.join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")))
        # Mesa prints a complaint if there is no runtime folder.
        env = {"VK_ICD_FILENAMES": drivers, "XDG_RUNTIME_DIR": str(self.root)}
        if language == "python":
            self.shaderpipe("build")
            return [sys.executable, "python/main.py"], {**env, "WGPUPY_WGPU_ADAPTER_NAME": "llvmpipe"}

        if language == "opengl":
            need_spirv_cross()
            self.shaderpipe("build", "--profile", "opengl")
            return [sys.executable, "python/main.py", "--opengl"], {**env, "LIBGL_ALWAYS_SOFTWARE": "1"}

        need("make")
        if language == "sdl3":
            options += ("-DUSE_SDL3=ON", f"-DCMAKE_PREFIX_PATH={need_sdl3()}")
            env = {key: value for key, value in on_lavapipe().items() if key.startswith(("VK_", "LD_"))}
            env |= {"XDG_RUNTIME_DIR": str(self.root), "SDL_LOGGING": "*=error"}
        if not Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json").exists():
            missing("vulkan-validationlayers")
        flags = "-DCMAKE_C_FLAGS=-std=c11 -Wall -Wextra -Wpedantic -Werror"
        self.command(need("cmake"), "-S", "c", "-B", "build/c", flags, *options)
        self.command("cmake", "--build", "build/c")
        env["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
        if language == "c":
            env["VK_LAYER_ENABLES"] = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
        return [str(self.root / "build/c/game")], env

    def play(self, language, *options):
        """Draws one picture, and returns all that the game and the validation layer printed."""
        command, env = self.game(language, *options)
        done = subprocess.run(
            [*command, "scene.bmp"], cwd=self.root, env=self.environment | env, capture_output=True, timeout=300
        )
        printed = (done.stdout + done.stderr).decode()
        assert done.returncode == 0, printed
        return printed

    def picture(self):
        """Red, green and blue, by row and column."""
        data = (self.root / "scene.bmp").read_bytes()
        magic, size, start, width, height, bits = struct.unpack_from("<2sI4xI4xii2xH", data)
        assert (magic, size, bits) == (b"BM", len(data), 32)
        return np.frombuffer(data, np.uint8, offset=start).reshape(-height, width, 4)[..., 2::-1].astype(int)


@pytest.fixture(scope="session")
def new_example(tmp_path_factory):
    """The copies share a cache, as Slang is slow to start."""
    cache = tmp_path_factory.mktemp("cache")
    return lambda: Example(tmp_path_factory.mktemp("example") / "my jeu vidéo", cache)


@pytest.fixture
def example(new_example):
    copy = new_example()
    with copy.processes:
        # A test run in the background ignores Ctrl-C, and the games would inherit that.
        copy.processes.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        yield copy
