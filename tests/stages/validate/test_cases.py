"""The interface cases and the field cases, built as a user would build them."""

import json
import tomllib

import pytest

from support.tools import CASES

INTERFACES = sorted((CASES / "interfaces").iterdir())


def declare(project, files, settings=""):
    project.write({file.name: file.read_bytes() for file in files})
    stages = json.dumps([file.name for file in files])
    return project.write({"shaderpipe.toml": f"{settings}\n[programs.case]\nstages = {stages}\n"})


def test_every_case_is_here():
    assert len(INTERFACES) >= 66


@pytest.mark.parametrize("folder", INTERFACES, ids=lambda folder: folder.name)
def test_interface_case(project, folder):
    case = tomllib.loads((folder / "case.toml").read_text())
    # The verdicts are about how the stages agree, and leave the size of a bindless array to the engine.
    settings = f'[compile]\ntarget = "{case["target"]}"\n[check]\nallow = ["unsized-array"]'
    result = declare(project, sorted(folder.glob("shader.*")), settings).build()

    assert {found.severity for found in result.diagnostics} == {case["verdict"]} - {"ok"}
    assert result.ok == (case["verdict"] != "error")
    messages = " ".join(found.message for found in result.diagnostics)
    assert [name for name in case["names"] if name not in messages] == []
    assert all(found.line and found.hint for found in result.diagnostics)


def test_push_constants_in_ranges_of_their_own_pass(project):
    folder = CASES / "field" / "push-constant-ranges"
    result = declare(project, [folder / "a.vert", folder / "a.frag"]).build()
    assert result.ok
    assert not result.diagnostics


def test_push_constants_that_clash_fail(project):
    folder = CASES / "field" / "push-constant-ranges"
    (found,) = declare(project, [folder / "a.vert", folder / "clash.frag"]).build().diagnostics
    assert (found.severity, found.code, found.file, found.line) == ("error", "push-constant-mismatch", "clash.frag", 2)
    assert "offset 0 holds `vec2 origin` in the vertex stage but `uint layer` in the fragment stage" in found.message
    assert [(place.file, place.line) for place in found.related] == [("a.vert", 2)]


def test_registers_on_one_binding_fail_until_they_are_shifted(project):
    files = sorted((CASES / "field" / "hlsl-semantics-registers").glob("*.hlsl"))
    (found,) = (each for each in declare(project, files).build().diagnostics if each.severity == "error")
    assert (found.code, found.file, found.line) == ("binding-conflict", "a.frag.hlsl", 1)
    assert [(place.file, place.line) for place in found.related] == [("a.vert.hlsl", 1)]

    setting = found.hint.split("`")[1]
    assert setting.startswith("register_shifts")
    assert declare(project, files, f"[compile]\n{setting}").build().ok
