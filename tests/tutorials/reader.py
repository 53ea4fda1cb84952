"""Follows a page of the manual as its reader would: saves its files, makes its edits and types its commands."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from support.project import wait_until
from support.tools import REPOSITORY, need

_BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_STATE = "import json, os; print(); print(json.dumps([os.getcwd(), dict(os.environ)]))"


class Page:
    """Hands out the code blocks in order. The text before a file or an edit ends with its name and a colon."""

    def __init__(self, name, wheel, section=None):
        text = (REPOSITORY / "docs" / name).read_text(encoding="utf-8").replace("path/to/shaderpipe", str(wheel))
        if section is not None:
            (text,) = (each for each in re.split(r"(?m)^## ", text) if each.startswith(f"{section}\n"))
        self.blocks = _BLOCK.findall(text)

    def take(self, language):
        name, found, text = self.blocks.pop(0)
        assert found == language, f"the page's next block is {name or found}:\n{text}"
        return text

    def save_files(self, folder):
        """All that come next."""
        assert self.blocks[0][0]
        while self.blocks and self.blocks[0][0] and self.blocks[0][1] != "diff":
            name, _, text = self.blocks.pop(0)
            (folder / name).write_text(text, encoding="utf-8")

    def edit(self, folder):
        path = folder / self.blocks[0][0]
        lines = self.take("diff").splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), encoding="utf-8")


class Terminal:
    """A shell, which keeps its folder and its variables from one block of commands to the next."""

    _numbers = count()

    def __init__(self, folder, env, logs):
        self.folder, self.env, self._logs = folder, env, logs
        self._shell = [need("bash"), "-e", "-c"]
        self._process = None

    def attempt(self, commands):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.run([*self._shell, commands], cwd=self.folder, env=self.env, timeout=300, **streams)

    def run(self, commands):
        """They must succeed. Returns what they printed."""
        done = self.attempt(f'{commands}\n"{sys.executable}" -S -c "{_STATE}"')
        assert done.returncode == 0, done.stdout
        printed, _, state = done.stdout.rstrip().rpartition("\n")
        folder, self.env = json.loads(state)
        self.folder = Path(folder)
        return printed

    def start(self, commands):
        """For a block whose last command keeps running."""
        self._log = self._logs / f"terminal-{next(self._numbers)}.txt"
        self._seen = 0
        with self._log.open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self._process = psutil.Popen([*self._shell, commands], cwd=self.folder, env=self.env, **streams)

    def printed(self):
        """By what is running, which must not have ended."""
        text = self._log.read_text(encoding="utf-8", errors="replace")
        assert self._process.poll() is None, text
        return text

    def wait_for(self, quote):
        """Until it has printed this, after whatever was last waited for."""
        try:
            self._seen = wait_until(lambda: pattern(quote).search(self.printed(), self._seen), 30).end()
        except AssertionError:
            raise AssertionError(f"expected:\n{quote}\ngot:\n{self._log.read_text(encoding='utf-8')}") from None

    def stop(self):
        if self._process and self._process.poll() is None:
            for process in [*self._process.children(recursive=True), self._process]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.wait()


def pattern(quote):
    """Matches a quoted output, at any time of day and however long it took."""
    parts = re.split(r"(\d\d:\d\d:\d\d|\([\d.]+ m?s\))", quote)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (r"\([\d.]+ m?s\)" if each[0] == "(" else r"\d\d:\d\d:\d\d" for each in parts[1::2])
    return re.compile("".join(parts))
