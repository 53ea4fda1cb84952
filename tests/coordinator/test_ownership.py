"""A file is replaced or removed only if its content shows that it is ours."""

import shutil

import pytest

import shaderpipe
from support.project import FRAGMENT, Project, codes, only, tree
from support.shaders import compile_glsl

COMPUTE = "#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x = 1; }\n"
IN_PLACE = '[project]\nname = "game"\nsources = ["shaders"]\noutput = "."\n'


def is_as_a_clean_build(project, tmp_path):
    assert project.build(output=tmp_path / "clean").ok
    return tree(project.output) == tree(tmp_path / "clean")


@pytest.mark.parametrize("declared", ["spv/blur.comp.spv", "link.comp.spv"])
def test_an_input_is_never_an_output(project, declared):
    module = compile_glsl(COMPUTE, "comp")
    config = f'[project]\noutput = "."\n[programs.blur]\nstages = ["{declared}"]\n'
    project.write({"spv/blur.comp.spv": module, "shaderpipe.toml": config + 'optimize = "performance"\n'})
    if not (project.root / declared).exists():
        (project.root / declared).symlink_to("spv/blur.comp.spv")
    result = project.build()
    assert not result.ok and "spv/blur.comp.spv" in only(result).message
    project.run("clean")
    assert (project.root / "spv/blur.comp.spv").read_bytes() == module


@pytest.mark.parametrize("lost", ["nothing", "manifest", "manifest and cache"])
def test_a_header_written_by_hand_is_refused_and_kept(project, cache_folder, lost):
    project.write({"shaderpipe.toml": IN_PLACE, "shaders/a.frag": FRAGMENT, "include/game/player.h": "// mine"})
    assert project.build().ok
    if "manifest" in lost:
        (project.root / "manifest.json").unlink()
    if "cache" in lost:
        shutil.rmtree(cache_folder)
    result = project.write({"shaders/player.frag": FRAGMENT}).build()
    assert not result.ok and "include/game/player.h" in only(result).message
    assert project.run("clean").returncode == 0
    assert tree(project.root / "include") == {"game/player.h": b"// mine"}


def test_damage_is_set_aside_each_time_and_the_output_repaired(project):
    assert project.write({"a.frag": FRAGMENT}).build().ok
    wanted = tree(project.output)
    for damage in (b"first", b"second"):
        result = project.write({"build/shaders/spv/a.frag.spv": damage}).build()
        assert result.ok and only(result).code == "foreign-output"
    found = tree(project.output)
    aside = [found.pop(name) for name in list(found) if name.startswith(".shaderpipe-aside/")]
    assert found == wanted and sorted(aside) == [b"first", b"second"]


def test_clean_leaves_what_is_no_longer_ours(project):
    assert project.write({"a.frag": FRAGMENT}).build().ok
    project.write({"build/shaders/spv/a.frag.spv": b"mine"}).run("clean")
    assert tree(project.output) == {"spv/a.frag.spv": b"mine"}


def test_outputs_with_no_bytes_are_repaired(project, cache_folder):
    assert project.write({"a.frag": FRAGMENT}).build().ok
    wanted = tree(project.output)
    project.write({f"build/shaders/{name}": b"" for name in wanted})
    shutil.rmtree(cache_folder)
    assert not project.build().diagnostics and tree(project.output) == wanted


def test_outputs_that_no_record_has_are_known_by_their_content(project, cache_folder, tmp_path):
    assert project.write({"a.frag": FRAGMENT}).build().ok
    (project.output / "manifest.json").unlink()
    shutil.rmtree(cache_folder)
    (project.root / "a.frag").rename(project.root / "b.frag")
    assert not project.build().diagnostics and is_as_a_clean_build(project, tmp_path)


def test_another_projects_outputs_are_refused(tmp_path):
    first, second = (
        Project(tmp_path / name).write(
            {f"{name}.frag": FRAGMENT, "shaderpipe.toml": f'[project]\nname = "{name}"\noutput = "../out"\n'}
        )
        for name in ("first", "second")
    )
    assert first.build().ok
    wanted = tree(tmp_path / "out")
    result = second.build()
    assert not result.ok and "first" in only(result).message
    second.run("clean")
    assert tree(tmp_path / "out") == wanted


def test_another_checkout_takes_a_folder_over_with_a_warning(project, tmp_path):
    other = Project(tmp_path / "other").write({"a.frag": FRAGMENT.replace("0.25", "0.75")})
    assert project.write({"a.frag": FRAGMENT}).build().ok
    result = other.build(output=project.output)
    assert result.ok and codes(result) == ["foreign-output"]


@pytest.mark.parametrize("lost", ["", "manifest.json", "spv", ".shaderpipe-lock"])
def test_a_loss_in_the_middle_of_a_build_is_mended(project, tmp_path, monkeypatch, lost):
    assert project.write({"a.frag": FRAGMENT, "b.frag": FRAGMENT}).build().ok
    wait, victims = shaderpipe.coordinator.runner.Runner.wait, [project.output / lost]

    def lose_and_wait(*arguments):
        while victims:
            victim = victims.pop()
            shutil.rmtree(victim) if victim.is_dir() else victim.unlink()
        wait(*arguments)

    monkeypatch.setattr("shaderpipe.coordinator.runner.Runner.wait", lose_and_wait)
    project.write({"c.comp": COMPUTE}).build()
    assert not victims
    assert not project.build().diagnostics and is_as_a_clean_build(project, tmp_path)


def test_a_name_too_long_for_a_file_fails_one_program_and_leaves_no_trace(project, tmp_path):
    folder = "/".join(["a" * 60] * 5)
    result = project.write({f"{folder}/x.frag": FRAGMENT, "b.frag": FRAGMENT}).build()
    assert not result.ok and list(project.manifest()["programs"]) == ["b"]
    shutil.rmtree(project.root / ("a" * 60))
    assert codes(project.build()) == [] and is_as_a_clean_build(project, tmp_path)
    assert project.run("clean").returncode == 0 and tree(project.output) == {}


def test_a_depfile_never_replaces_an_input(project):
    done = project.write({"a.frag": FRAGMENT}).run("build", "--depfile", "a.frag", "--stamp", "stamp")
    assert done.returncode and (project.root / "a.frag").read_text() == FRAGMENT


@pytest.mark.parametrize("pack", ["true", "false"])
@pytest.mark.parametrize(
    ("generate", "lost"),
    [
        (["python"], []),
        (["c"], ["include/shaders/2d.h"]),
        (["c", "python"], ["include/shaders/2d.h", "src/shaders/2d.inc"]),
    ],
)
def test_any_one_of_its_bindings_leads_to_a_programs_unrecorded_outputs(
    project, cache_folder, tmp_path, generate, lost, pack
):
    config = f"project.generate = {generate}\n"
    declared = f'programs.2d = {{ stages = ["a.comp"], pack = {pack} }}'
    assert project.write({"a.comp": COMPUTE, "shaderpipe.toml": config + declared}).build().ok
    for name in ("manifest.json", *lost):
        (project.output / name).unlink()
    shutil.rmtree(cache_folder)
    assert not project.write({"shaderpipe.toml": config}).build().diagnostics
    assert is_as_a_clean_build(project, tmp_path)


@pytest.mark.parametrize(("before", "now"), [("c", "python"), ("python", "c"), ("python", "python")])
def test_a_project_of_one_language_knows_its_own_files_without_records(project, cache_folder, tmp_path, before, now):
    def forget():
        (project.output / "manifest.json").unlink()
        shutil.rmtree(cache_folder)

    assert project.write({"a.comp": COMPUTE, "shaderpipe.toml": f"project.generate = {[before]}"}).build().ok
    forget()
    assert not project.write({"shaderpipe.toml": f"project.generate = {[now]}"}).build().diagnostics
    assert is_as_a_clean_build(project, tmp_path)
    forget()
    assert project.run("clean").returncode == 0 and not project.output.exists()


def test_an_empty_file_in_the_folder_of_a_language_that_we_never_generated_stays(project):
    mine = {"python/game/__init__.py": b"", "python/game/py.typed": b""}
    assert (
        project.write({"shaderpipe.toml": IN_PLACE + 'generate = ["c"]', "shaders/a.comp": COMPUTE, **mine}).build().ok
    )
    (project.root / "manifest.json").unlink()
    assert project.build().ok and mine.items() <= tree(project.root).items()
