"""Edits a project at random, and after each step compares the incremental outputs and diagnostics with a clean build's.

Files of the user's own are scattered through the output folder, and must all survive.

SHADERPIPE_TEST_STEPS sets how many steps are taken in all.
"""

import io
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from shaderpipe import cli
from shaderpipe.cli import render
from shaderpipe.config.settings import Request
from shaderpipe.coordinator.builder import Builder
from shaderpipe.coordinator.result import BuildSummary
from support.project import Project, tree

STEPS = int(os.environ.get("SHADERPIPE_TEST_STEPS", "150"))
STEPS_IN_A_RUN = 50

STEMS = st.sampled_from(["s/a", "s/b", "s/deep/a", "s/c"])
EXTENSIONS = st.sampled_from(["vert", "frag", "comp"])
HEADERS = st.sampled_from([f"{folder}/{name}.glsl" for folder in ("s", "s/deep", "first", "last") for name in "hk"])
DIGITS = st.integers(1, 4)
PICKS = st.integers(0, 1000)
FILLERS = st.sampled_from([" ", "\t", "\n", "\n\n", " \\\n", "/**/", "/* a\nb */", " // c\n"])
FOLDERS = (
    "",
    "spv/",
    "spv/deep/",
    "packs/",
    "include/",
    "include/game/",
    "src/game/",
    "python/game/",
    "python/game/_types/",
)
FOREIGN = st.sampled_from([f"{folder}mine.{kind}" for folder in FOLDERS for kind in ("h", "inc", "py", "spv", "pack")])
BODIES = {
    "vert": "layout(location = 0) out vec2 uv;\nvoid main() { uv = vec2(VALUE); }",
    "frag": "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec2 p;\nvoid main() { p = uv * VALUE; }",
    "comp": "layout(binding = 1) buffer Out { float x; };\nvoid main() { x = VALUE; }",
}


def shader(extension, digit):
    head = '#version 450\n#include "h.glsl"\n#ifndef AXIS\n#define AXIS 0\n#endif\n'
    return head + BODIES[extension].replace("VALUE", f"({digit}.5 + LEVEL + K + AXIS + u.m[0])")


def header(name, digit):
    if name.endswith("k.glsl"):
        return f"#define K {digit}.5\n"
    return f'#include "k.glsl"\nlayout(binding = 0) uniform U {{ float m[2]; float n{digit}; }} u;\n'


def restore_times(path, before):
    if sys.platform != "win32":  # There the edit would be missed, as the manual says.
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def plain(result):
    return json.loads(render.json_line(BuildSummary(result, ""), explain=False))["diagnostics"]


class Edits(RuleBasedStateMachine):
    steps = 0

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.project = Project(self.folder / "project")
        self.project.write({name: header(name, 1) for name in ("last/h.glsl", "last/k.glsl")})
        self.project.write({f"s/a.{extension}": shader(extension, 1) for extension in ("vert", "frag")})
        self.options = {"name": "game", "level": 1, "optimize": "none", "debug": "false", "axis": 0}
        self.write_config()
        self.watcher = Builder(Request(str(self.project.root)))
        self.way, self.watching = "command", False
        self.sources = self.look()
        self.foreign, self.damaged = {}, None

    def teardown(self):
        self.watcher.close()
        shutil.rmtree(self.folder)

    def write_config(self):
        text = """
            [project]
            name = "{name}"
            sources = ["s"]
            [compile]
            include_dirs = ["first", "last"]
            defines = {{ LEVEL = {level} }}
            optimize = "{optimize}"
            debug = {debug}
        """.format(**self.options)
        if self.options["axis"]:
            text += f'[programs.own]\nstages = ["own.comp"]\nvariants.AXIS = {list(range(self.options["axis"]))}'
        self.project.write({"shaderpipe.toml": text, "own.comp": shader("comp", 1)})

    def look(self):
        return {name: data for name, data in tree(self.project.root).items() if not name.startswith("build/")}

    def pick(self, number, folder="s"):
        names = sorted(tree(self.project.root / folder))
        return self.project.root / folder / names[number % len(names)] if names else None

    @rule(stem=STEMS, extension=EXTENSIONS, digit=DIGITS)
    def write_shader(self, stem, extension, digit):
        self.project.write({f"{stem}.{extension}": shader(extension, digit)})

    @rule(name=HEADERS, digit=DIGITS)
    def write_header_that_may_shadow_another(self, name, digit):
        self.project.write({name: header(name, digit)})

    @rule(number=PICKS, digit=DIGITS, folder=st.sampled_from(["s", "first", "last"]))
    def edit_keeping_size_and_time(self, number, digit, folder):
        if path := self.pick(number, folder):
            before, text = path.stat(), path.read_text()
            at = text.rfind(".5")
            path.write_text(text[: at - 1] + str(digit) + text[at:] if at > 0 else text.replace(" n", " o"))
            restore_times(path, before)

    @rule(number=PICKS, folder=st.sampled_from(["s", "first", "last"]), place=PICKS, filler=FILLERS)
    def edit_comments_and_spacing(self, number, folder, place, filler):
        if path := self.pick(number, folder):
            text = path.read_text()
            gaps = [found.start() for found in re.finditer(r"\s", text)]
            at = gaps[place % len(gaps)]
            path.write_text(text[:at] + filler + text[at:])

    @rule(stem=STEMS, extension=EXTENSIONS)
    def write_shader_that_knows_its_line(self, stem, extension):
        self.project.write({f"{stem}.{extension}": shader(extension, 1).replace("LEVEL", "__LINE__")})

    @rule(number=PICKS, folder=st.sampled_from(["s", "first"]))
    def delete(self, number, folder):
        if path := self.pick(number, folder):
            path.unlink()

    @rule(number=PICKS, stem=STEMS)
    def rename(self, number, stem):
        if (path := self.pick(number)) and path.suffix != ".glsl":
            os.renames(path, self.project.root / (stem + path.suffix))

    @rule(number=PICKS)
    def break_and_build_and_mend(self, number):
        if path := self.pick(number):
            text = path.read_text()
            path.write_text(text + "\noops")
            self.incremental()
            path.write_text(text)

    @rule(
        change=st.one_of(
            st.tuples(st.just("name"), st.sampled_from(["game", "play"])),
            st.tuples(st.just("level"), DIGITS),
            st.tuples(st.just("optimize"), st.sampled_from(["none", "performance"])),
            st.tuples(st.just("debug"), st.sampled_from(["true", "false"])),
            st.tuples(st.just("axis"), st.integers(0, 3)),
        )
    )
    def configure(self, change):
        self.options[change[0]] = change[1]
        self.write_config()

    @rule(digit=DIGITS, dead=st.booleans())
    def write_slang_whose_entry_points_depend_on_a_header(self, digit, dead):
        text = '#include "on.h"\nRWStructuredBuffer<float> r;\n'
        entry = '[shader("compute")] [numthreads(1, 1, 1)] void {}() {{ r[0] = {}.5; }}\n'
        text += f"{entry.format('fill', digit)}#if ON\n{entry.format('more', digit)}#endif\n"
        self.project.write({"s/z.slang": text, "first/on.h": f"#define ON {int(not dead)}"})

    @rule(stem=STEMS)
    def write_shader_with_warnings(self, stem):
        spare = "layout(location = 1) out float spare; layout(set = 8, binding = 0) uniform sampler far;\nvoid main"
        text = shader("vert", 1).replace("void main", spare).replace("#ifndef", "#extension GL_NOT_YET : warn\n#ifndef")
        self.project.write({f"{stem}.vert": text})

    @rule(name=FOREIGN, copy=st.one_of(st.none(), PICKS))
    def leave_a_file_among_the_outputs(self, name, copy):
        """It may be a copy of an output, under a name of the user's."""
        original = copy is not None and self.pick(copy, "build")
        self.foreign[name] = original.read_bytes() if original else f"mine, at {name}".encode()
        self.project.write({f"build/shaders/{name}": self.foreign[name]})

    @precondition(lambda self: self.way != "watcher")
    @rule(and_the_cache=st.booleans())
    def lose_the_manifest(self, and_the_cache):
        (self.project.output / "manifest.json").unlink(missing_ok=True)
        if and_the_cache:
            shutil.rmtree(self.folder / "cache", ignore_errors=True)

    @precondition(lambda self: self.way != "watcher")  # A watcher hears only of sources.
    @rule(number=PICKS, how=st.sampled_from(["delete", "flip", "truncate", "all"]))
    def damage_outputs(self, number, how):
        path = self.pick(number, "build")
        if not path or path.relative_to(self.project.output).as_posix() in self.foreign:
            return
        before, data = path.stat(), path.read_bytes()
        if how == "all":
            shutil.rmtree(self.project.output)
            self.foreign.clear()
        elif how == "delete":
            path.unlink()
        else:
            path.write_bytes(data[: len(data) // 2] if how == "truncate" else data.swapcase())
            restore_times(path, before)
            self.damaged = path.relative_to(self.project.output).as_posix()

    @rule(number=PICKS)
    def damage_the_cache(self, number):
        if path := self.pick(number, "../cache"):
            path.write_bytes(path.read_bytes()[:-4])

    @rule(way=st.sampled_from(["command", "api", "watcher"]))
    def build_another_way(self, way):
        self.way = way

    def incremental(self):
        """Build, and return the diagnostics as JSON has them."""
        root, now = self.project.root, self.look()
        changed = {name for name, _ in now.items() ^ self.sources.items()}
        self.sources = now
        with mock.patch.dict(os.environ, SHADERPIPE_CACHE_DIR=str(self.folder / "cache")):
            if self.way == "watcher":
                touched = {path for name in changed for path in (root / name, *(root / name).parents)}
                hints = {path for path in self.watcher.inputs() if Path(path) in touched}
                fresh, self.watching = not self.watching, True
                return plain(self.watcher.run(None if fresh else hints).result)
            self.watching = False
            if self.way == "api":
                return plain(self.project.build())
            arguments, said = (
                mock.patch.object(sys, "argv", ["shaderpipe", "build", str(root), "--format=json"]),
                io.StringIO(),
            )
            with (
                arguments,
                mock.patch("signal.signal"),
                mock.patch("gc.disable"),
                redirect_stdout(said),
                redirect_stderr(said),
            ):
                cli.main()
            return json.loads(said.getvalue())["diagnostics"]

    @invariant()
    def equals_a_clean_build(self):
        Edits.steps += 1
        (self.project.root / "s").mkdir(exist_ok=True)
        # Only a build that found a damaged output has anything to say of it.
        said = [each for each in self.incremental() if each["code"] != "foreign-output"]
        with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, SHADERPIPE_CACHE_DIR=scratch):
            with closing(Builder(Request(str(self.project.root), f"{scratch}/out"))) as builder:
                clean = builder.run().result
            assert said == plain(clean)
            wanted, found = tree(f"{scratch}/out"), tree(self.project.output)
        assert {name: found.pop(name, None) for name in self.foreign} == self.foreign
        found = {name: data for name, data in found.items() if not name.startswith(".shaderpipe-aside/")}
        # A damaged output of a failing program is not mended, and nothing shows it to be ours. So its user deletes it.
        if self.damaged in found.keys() - wanted.keys():
            (self.project.output / self.damaged).unlink()
            del found[self.damaged]
        self.damaged = None
        if not clean.ok:  # A failed program keeps older outputs, and so do the files that list every program.
            listing = ("manifest.json", "revision", ".h", ".c", "programs.inc", "__init__.py")
            wanted = {name: data for name, data in wanted.items() if not name.endswith(listing)}
            found = {name: found.get(name) for name in wanted}
        assert sorted(found) == sorted(wanted)
        assert [name for name in wanted if found[name] != wanted[name]] == []


def test_an_incremental_build_equals_a_clean_one():
    limits = settings(
        max_examples=1 + STEPS // STEPS_IN_A_RUN, stateful_step_count=STEPS_IN_A_RUN, phases=[Phase.generate]
    )
    run_state_machine_as_test(Edits, settings=limits)
    print(f"{Edits.steps} steps")
    assert Edits.steps >= STEPS // 2
