"""A program's whole result is cached, so a warm checkout only copies files and says again what was said."""

import json

import pytest

from shaderpipe.cache import entry
from shaderpipe.coordinator.runner import Runner
from support.project import FRAGMENT, VERTEX, Project, codes, tree

FILES = {
    "a.vert": VERTEX.replace("void main", "layout(location = 1) out float spare;\nvoid main"),
    "a.frag": FRAGMENT,
    "b.vert": VERTEX,
    "b.frag": FRAGMENT.replace("vec2 uv", "vec3 uv").replace(" 0.25,", ""),
}


@pytest.fixture
def team(tmp_path):
    return {"shaderpipe.toml": f"[cache]\nshared = '{tmp_path / 'team'}'\nupload = true\ntimeout_seconds = 60"}


@pytest.mark.parametrize("store", ["local", "team"])
def test_a_warm_checkout_needs_no_worker(project, tmp_path, monkeypatch, team, store):
    files = FILES | (team if store == "team" else {})
    first = project.write(files).build()
    assert codes(first) == ["unused-output", "type-mismatch"]
    if store == "team":
        monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "another cache"))
    monkeypatch.setattr(Runner, "_submit", lambda *_: pytest.fail("work went to a worker"))
    clone = Project(tmp_path / "clone").write(files)
    assert clone.build().diagnostics == first.diagnostics
    assert tree(clone.output) == tree(project.output)


def test_the_coordinator_opens_no_module(project):
    done = project.write(FILES).run("build", env={"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "shaderpipe.coordinator.publish" in modules and (project.output / "spv/a.frag.spv").exists()
    assert not modules & {"shaderpipe.spirv.module", "shaderpipe.reflect.reader", "shaderpipe.stages.assemble"}


def renamed(key, data, old, new):
    """A whole entry, with a right checksum, whose program has a file of another name. None for a stage's."""
    outcome = entry.decode(key, data)
    if outcome.output[4:6] != b"[[":
        return None
    end = 4 + int.from_bytes(outcome.output[:4], "little")
    index, rest = json.loads(outcome.output[4:end]), outcome.output[end:]
    index[1] = {name.replace(old, new): number for name, number in index[1].items()}
    facts, size = index[0][:2]
    listed = json.dumps({**json.loads(rest[facts : facts + size]), "files": sorted(index[1])}).encode()
    index[0][1] = len(listed)
    head = json.dumps(index).encode()
    output = len(head).to_bytes(4, "little") + head + rest[:facts] + listed + rest[facts + size :]
    return entry.encode(key, outcome._replace(output=output))


@pytest.mark.parametrize(
    "name", ["spv/other.spv", "../outside.spv", "spv/../../outside.spv", "ABSOLUTE", "spv\\..\\..\\outside.spv", ""]
)
def test_a_shared_result_that_names_a_path_outside_is_built_again(project, tmp_path, monkeypatch, team, name):
    files = {"a.frag": FRAGMENT, **team}
    assert project.write(files).build().ok
    name = name.replace("ABSOLUTE", (tmp_path / "outside.spv").as_posix())
    for path in (tmp_path / "team").glob("entries/*/*"):
        path.write_bytes(renamed(path.name, path.read_bytes(), "spv/a.frag.spv", name) or path.read_bytes())
    monkeypatch.setenv("SHADERPIPE_CACHE_DIR", str(tmp_path / "another cache"))
    clone = Project(tmp_path / "clone").write(files)
    assert clone.build().ok
    if name == "spv/other.spv":  # Which shows that the others were refused for their names alone.
        assert (clone.output / name).exists()
    else:
        assert tree(clone.output) == tree(project.output) and not list(tmp_path.rglob("*outside*"))
