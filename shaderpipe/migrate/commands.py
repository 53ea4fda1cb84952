"""Reads a file of command lines, as `ninja -t commands` or `make -n` prints them. It runs none."""

import os
import posixpath
import re

from shaderpipe.coordinator.walk import split_name
from shaderpipe.files.paths import relative_to
from shaderpipe.migrate.flags import TOOLS, Command, optimisation
from shaderpipe.migrate.lines import commands, logical_lines
from shaderpipe.migrate.model import Build, Compile, Lost

_MENTION = re.compile(rf"(?<![\w-])(?:{'|'.join(TOOLS)}|spirv-opt)(?:\.exe)?[\"']?(?:\s|$)", re.IGNORECASE)
_ENTERING = re.compile(r"\w*make(?:\[\d+\])?: Entering directory [`'](.*)'|ninja: Entering directory [`'](.*)'")
# What may stand before a program: Make's marks, a variable, Ninja's count, and the programs that only start another.
_BEFORE = re.compile(r"\w+=.*|\[\d+/\d+\]|(?:.*/)?(?:env|time|call|cmake(?:\.exe)?|ccache|wine)|-E")


def read(text: str, root: str, folder: str) -> Build:
    """`folder` is that of the file, where its commands are taken to run unless they say otherwise."""
    reader = _Reader(root, folder)
    for number, line in logical_lines(text):
        if entering := _ENTERING.fullmatch(line.strip()):
            reader.entered = entering[1] or entering[2]
        elif _MENTION.search(line) and not re.match(r"\s*(?:#|::|(?:rem|@?echo)\b[^&;]*$)", line, re.IGNORECASE):
            reader.read(number, line)
    return Build(list(reader.compiles.values()), reader.lost)


class _Reader:
    def __init__(self, root: str, folder: str) -> None:
        self.compiles: dict[str, Compile] = {}
        """By their outputs."""
        self.lost: list[Lost] = []
        self.entered = "."
        self._root, self._folder = root, folder

    def read(self, number: int, line: str) -> None:
        here, seen = self.entered, False
        try:
            found = commands(line)
        except ValueError:
            found = []
        for words in found:
            while words and _BEFORE.fullmatch(words[0].replace("\\", "/")):
                words = words[1:]
            program, *arguments = words or [""]
            program = re.split(r"[/\\]", program.lstrip("@").lower())[-1].removesuffix(".exe")
            if program == "cd" and arguments:
                here = _joined(here, arguments[-1])
            elif program == "spirv-opt":
                self._optimise(number, here, arguments)
            elif program in TOOLS:
                self._compile(number, here, Command(TOOLS[program], arguments))
            seen |= program in (*TOOLS, "spirv-opt")
        if not seen:
            self.lost.append(Lost(number, "this line names a compiler, but not as a command that can be read"))

    def _compile(self, number: int, here: str, command: Command) -> None:
        if not command.is_spirv or len(command.inputs) != 1 or "output" not in command.values:
            reason = "does not compile one file to one named file" if command.is_spirv else "does not write SPIR-V"
            return self.lost.append(Lost(number, f"this command {reason}"))
        if (file := self._found(here, command.inputs[0])) is None:
            return self.lost.append(Lost(number, f"{command.inputs[0]} was not found in the project"))
        if bad := [name for name, text in command.defines.items() if not name.isidentifier() or "$(" in text]:
            return self.lost.append(Lost(number, f"a config cannot define the macro {bad[0]} as this command does"))
        folders = {each: self._found(here, each) for each in command.include_dirs}
        self.lost += (Lost(number, f"the folder {each} was not found") for each, found in folders.items() if not found)
        self.lost += (Lost(number, f"{command.tool} {flag}") for flag in command.lost)
        _, named, by_name = split_name(posixpath.basename(file))
        language = command.values.get("language") or {"dxc": "hlsl", "slangc": "slang"}.get(command.tool, "glsl")
        options = command.options(by_name or language) | {"include_dirs": list(filter(None, folders.values()))}
        options |= {} if by_name else {"language": language}
        output, entry = _joined(here, command.values["output"]), command.values.get("entry")
        stage = None if command.stage is named else command.stage
        new = Compile(number, file, stage, None if entry == "main" else entry, output, command.defines, options)
        if (old := self.compiles.get(output)) and old[1:] != new[1:]:
            self.lost.append(Lost(old.line, f"line {number} writes {command.values['output']} again"))
        self.compiles[output] = new
        return None

    def _optimise(self, number: int, here: str, arguments: list[str]) -> None:
        given, output, level, lost = optimisation(arguments)
        if output and (made := self.compiles.pop(_joined(here, given), None)):
            options = made.options | ({"optimize": level} if level != "none" else {})
            self.compiles[_joined(here, output)] = made._replace(output=_joined(here, output), options=options)
            self.lost += (Lost(number, f"spirv-opt {flag}") for flag in lost)
        else:
            self.lost.append(Lost(number, "spirv-opt is given no module that an earlier line compiles"))

    def _found(self, here: str, written: str) -> str | None:
        """A path from another folder or another machine is taken to end as one in the project does."""
        path = _joined(here, written)
        parts = [part for part in path.split("/") if part not in ("", "..") and part[-1] != ":"]
        places = [
            os.path.join(self._folder, path),
            *(os.path.join(self._root, *parts[at:]) for at in range(len(parts))),
        ]
        return next((relative_to(self._root, os.path.normpath(each)) for each in places if os.path.exists(each)), None)


def _joined(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    return posixpath.normpath(path if re.match(r"[A-Za-z]:/", path) else posixpath.join(folder, path))
