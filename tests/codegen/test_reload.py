"""Packs, and polling for new ones, in both languages."""

import shutil
import struct
import subprocess
import sys
import zlib
from contextlib import ExitStack

import pytest

from shaderpipe.interface.changes import layout_changes
from support.bindings import checked, program_files
from support.tools import run

SOURCE = """#version 450
layout(binding = 0) buffer Data { float first; float second; };
void main() { first = 1.0; }
"""
GAME = r"""
#include "game.h"
/* Polls once for each line of input. */
int main(void)
{
    shaderpipe_reloader reloader = shaderpipe_reloader_new("packs");
    shaderpipe_watch(&reloader, &game_a_program, &game_a_embedded, NULL);
    shaderpipe_watch(&reloader, &game_b_program, &game_b_embedded, NULL);
    while (getchar() != EOF) {
        shaderpipe_change change;
        while (shaderpipe_poll(&reloader, &change)) {
            shaderpipe_shader shader;
            printf("%s:", change.program->name);
            if (shaderpipe_select(change.program, &change.pack, 0, &shader) == SHADERPIPE_OK) {
                for (size_t i = 0; i < shader.size; i++) printf("%02x", ((const unsigned char *)shader.code)[i]);
            } else {
                printf(change.result == SHADERPIPE_INTERFACE_CHANGED ? "interface" : "refused");
            }
            printf(" ");
        }
        printf("\n");
        fflush(stdout);
    }
    shaderpipe_reloader_free(&reloader);
    return 0;
}
"""
SANITIZED = ["-fsanitize=address,undefined", "-fno-sanitize-recover"] if sys.platform == "linux" else []


def program(name, old="", new=""):
    return checked(name, {"comp": SOURCE.replace(old, new)})


def swap(each):
    return f"{each.program.name}:{each.modules[0].hex()}"


@pytest.fixture(params=["C", "Python"])
def poll(request, bindings):
    """A running game, built against programs a and b."""
    bindings.publish(program("a"), program("b"))
    if request.param == "Python":
        game = bindings.load()
        reloader = game.Reloader(game.a.program, game.b.program)

        def outcome(change):
            refusal = "interface" if change.interface_changed else "refused"
            return change.program.select()["comp"].code.hex() if change.safe else refusal

        yield lambda: [f"{change.program.name}:{outcome(change)}" for change in reloader.poll()]
        return
    command = [bindings.link(GAME, flags=SANITIZED)]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = stack.enter_context(subprocess.Popen(command, cwd=bindings.folder, text=True, **pipes))

        def once():
            print(file=process.stdin, flush=True)
            return process.stdout.readline().split()

        yield once
    assert process.returncode == 0


def overwrite(bindings, name, content):
    for folder in ("packs", "python/game/_packs"):
        path = bindings.folder / folder / name
        path.unlink() if content is None else path.write_bytes(content)


def test_a_run_of_edits(bindings, poll):
    assert poll() == []
    bindings.publish(body := program("b", "1.0", "2.0"))
    assert poll() == [swap(body)]
    assert poll() == []

    bindings.publish(other := program("a", "1.0", "3.0"), program("b", "first; float second", "second; float first"))
    assert poll() == [swap(other), "b:interface"]
    bindings.publish(program("c"))
    assert poll() == []
    bindings.publish(body)
    assert poll() == [swap(body)]


@pytest.mark.parametrize("language", ["C", "Python"])
def test_a_stage_may_use_a_binding_only_where_the_game_made_it_visible(bindings, language):
    def using(vertex, fragment):
        blocks = "#version 450\nlayout(binding = 0) uniform A { float a; }; layout(binding = 1) uniform B { float b; };"
        stages = {"vert": f"gl_PointSize = {vertex};", "frag": f"gl_FragDepth = {fragment};"}
        return checked("a", {label: f"{blocks} void main() {{ {body} }}" for label, body in stages.items()})

    body = 'shaderpipe_pack p; printf("%d", !shaderpipe_pack_load(&p, &game_a_program, "packs"));'
    body += "shaderpipe_pack_free(&p);"
    bindings.publish(built := using("a + b", "a"))
    if language == "C":
        executable = bindings.link(f'#include "game.h"\nint main(void) {{ {body} return 0; }}\n')
    else:
        game = bindings.load()
        reloader = game.Reloader(game.a.program)
    for stages, safe in [(("a + b", "1"), True), (("1", "1"), True), (("b", "a"), True), (("a", "b"), False)]:
        bindings.publish(edited := using(*stages))
        if language == "C":
            assert run(executable, cwd=bindings.folder) == str(int(safe))
        else:
            assert [(change.safe, change.interface_changed) for change in reloader.poll()] == [(safe, not safe)]
    before, after = program_files(built).manifest, program_files(edited).manifest
    assert before["layout_hash"] == after["layout_hash"]
    assert layout_changes(before, after) == ["binding B is now used by the fragment stage too"]


def test_damage_is_refused_once_and_the_whole_pack_is_taken_later(bindings, poll):
    assert poll() == []
    bindings.publish(body := program("a", "1.0", "2.0"))
    pack = bindings.generated["a"].files["packs/a.pack"]
    for number, (content, expected) in enumerate(
        [(pack[:-4], ["a:refused"]), (pack[:-4], []), (b"", ["a:refused"]), (None, []), (pack, [swap(body)])]
    ):
        overwrite(bindings, "a.pack", content)
        overwrite(bindings, "revision", b"%016x\n" % number)
        assert poll() == expected
    overwrite(bindings, "revision", None)
    assert poll() == []


def test_packs_are_not_looked_at_until_the_revision_changes(bindings, poll):
    assert poll() == []
    overwrite(bindings, "a.pack", b"")
    assert poll() == []


def test_python_keeps_the_last_good_shaders(bindings):
    game = bindings.publish(first := program("a")).load()
    assert game.a.LAYOUT_HASH
    reloader = game.Reloader()
    bindings.publish(program("a", "float second", "int second"))
    (change,) = reloader.poll()
    assert (change.safe, change.program) == (False, game.a.program)
    assert game.a.shaders()["comp"].code == first.modules[0]


def test_python_refuses_a_changed_interface_on_its_first_read(bindings):
    game = bindings.publish(program("a")).load()
    module = game.a
    bindings.publish(program("a", "float second", "int second"))
    with pytest.raises(game.runtime.InterfaceChanged, match="the interface of a has changed"):
        module.shaders()


def test_the_package_works_from_a_zip(bindings, tmp_path):
    bindings.publish(first := program("a"))
    archive = shutil.make_archive(tmp_path / "game", "zip", bindings.folder / "python")
    script = "import sys; sys.path.append(sys.argv[1]); import game; "
    script += "print(len(game.a.shaders()['comp'].code), game.Reloader().poll())"
    assert run(sys.executable, "-S", "-c", script, archive, cwd=tmp_path) == f"{len(first.modules[0])} []\n"


def test_a_shader_carries_its_entry_point_and_needs(bindings):
    source = "#version 450\n#extension GL_EXT_demote_to_helper_invocation : require\nvoid main() { demote; }"
    shader = bindings.publish(checked("a", {"frag": source})).load().a.shaders()["frag"]
    assert (shader.stage.name, shader.entry, shader.extensions) == (
        "FRAGMENT",
        "main",
        ("SPV_EXT_demote_to_helper_invocation",),
    )
    assert shader.capabilities == ("DemoteToHelperInvocation", "Shader")
    body = """shaderpipe_shader s;
        game_a_shaders(&game_a_embedded, &s);
        printf("%u %s %s %s", s.stage, s.entry, s.capabilities, s.extensions);"""
    assert bindings.run(body) == ["16", "main", *shader.capabilities, *shader.extensions]


def test_both_loaders_agree_on_damaged_packs_and_stay_in_bounds(bindings):
    """With the checksum made right again, only the bounds checks stand in the way."""
    module = bindings.publish(program("a")).load().a
    pack = bindings.generated["a"].files["packs/a.pack"]
    broken = [pack[:size] for size in (1, 47, 48, len(pack) - 4)] + [pack + bytes(4)]
    broken += [pack[:at] + bytes([pack[at] ^ 1]) + pack[at + 1 :] for at in range(0, len(pack), 13)]
    summed = []
    for at in range(12, pack.index(b"\3\2#\7"), 4):
        for word in (0, 1, 2, len(pack) - 4, len(pack), 0x7FFFFFFC, 0xFFFFFFFC, 0xFFFFFFFF):
            rest = pack[12:at] + struct.pack("<I", word) + pack[at + 4 :]
            summed.append(pack[:8] + struct.pack("<I", zlib.crc32(rest)) + rest)

    def python_takes(data):
        overwrite(bindings, "a.pack", data)
        module.program._packs = {}
        try:
            return bool(module.shaders()["comp"])
        except (sys.modules["game.runtime"].PackError, ValueError):
            return False

    every = [pack, *broken, *summed]
    (bindings.folder / "packs.bin").write_bytes(b"".join(struct.pack("<I", len(each)) + each for each in every))
    body = """FILE *file = fopen("packs.bin", "rb");
        for (uint32_t size; fread(&size, 4, 1, file);) {
            void *data = malloc(size);
            shaderpipe_pack pack;
            shaderpipe_shader s;
            if (!fread(data, size, 1, file)) return 1;
            int taken = !shaderpipe_pack_open(&pack, &game_a_program, data, size) && !game_a_shaders(&pack, &s);
            volatile size_t read = taken ? strlen(s.entry) + strlen(s.capabilities) + strlen(s.extensions) : 0;
            for (size_t i = 0; taken && i < s.size / 4; i++) read += s.code[i];
            printf("%d ", taken);
            free(data);
        }
        fclose(file);"""
    taken = [word == "1" for word in bindings.run(body, flags=SANITIZED)]
    assert taken == [python_takes(each) for each in every]
    assert taken[: 1 + len(broken)] == [True] + [False] * len(broken)
