"""The source, the list of codes and the manual name the same diagnostics."""

import ast
import re

from shaderpipe.config.device_limits import DEVICE_LIMITS
from shaderpipe.diagnostics.codes import CODES
from support.project import FRAGMENT, VERTEX
from support.tools import REPOSITORY

MANUAL = (REPOSITORY / "docs" / "diagnostics.md").read_text(encoding="utf-8")


def texts(*nodes):
    return {each.value for node in nodes for each in ast.walk(node) if isinstance(each, ast.Constant)}


def is_code(value):
    return isinstance(value, str) and re.fullmatch(r"[a-z]+(-[a-z]+)+", value)


def codes_in(tree):
    """Words with hyphens that are given to something called `code`, or to a call that makes a diagnostic."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            found |= texts(*(keyword.value for keyword in node.keywords if keyword.arg == "code"))
            if re.search(r"(?i)(diagnostic|finding|error|warning|fail(ed|ure)?)$", ast.unparse(node.func)):
                found |= texts(*(each for each in node.args[:2] if isinstance(each, ast.Constant | ast.IfExp)))
        elif isinstance(node, ast.Assign) and re.search(r"(?i)(\b|_)code\b", ast.unparse(node.targets[0])):
            found |= texts(node.value)
    return set(filter(is_code, found))


def test_the_list_has_the_codes_of_the_source():
    files = (path for path in (REPOSITORY / "shaderpipe").rglob("*.py") if path.name != "codes.py")
    trees = [ast.parse(path.read_bytes()) for path in files]
    assert set().union(*map(codes_in, trees)) - CODES == set()
    assert CODES - texts(*trees) == set()


def test_the_manual_lists_every_code_once():
    assert sorted(re.findall(r"(?m)^\| `([a-z-]+)` \| (?:error|warning|either) \|", MANUAL)) == sorted(CODES)


def test_the_manual_lists_every_limit():
    rows = re.findall(r"(?m)^\| `(max\w+)` \| (\d+) \| (\d+) \|", MANUAL)
    assert {name: (int(older), int(newer)) for name, older, newer in rows} == DEVICE_LIMITS


def test_the_manuals_config_silences_what_it_says(project):
    compute = "#version 450\nlayout(local_size_x = 32, local_size_y = 32) in;\nvoid main() {}\n"
    vertex = VERTEX.replace("void main", "layout(location = 1) out float spare;\nvoid main")
    project.write({"a.vert": vertex, "a.frag": FRAGMENT, "b.comp": compute})
    assert {found.code for found in project.build().diagnostics} == {"unused-output", "device-limit"}
    project.write({"shaderpipe.toml": re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1]})
    assert not project.build().diagnostics
