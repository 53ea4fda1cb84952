"""Does what messages say, as a user would who thinks of nothing else."""

import re


def follow(project, diagnostics):
    """Make the changes that each `opengl-glsl` error lists."""
    for found in (each for each in diagnostics if each.code == "opengl-glsl"):
        old = (project.root / found.file).read_bytes().decode("utf-8-sig", "replace")
        lines = [[line] for line in re.split(r"\r\n|\r|\n", old)] + [[]]
        for number, mark, text in re.findall(r"(?m)^ *(\d*) ([-+]) ?(.*)", found.message):
            if number:
                place, at = lines[int(number) - 1], 0
            if mark == "-":
                assert place.pop().rstrip() == text
            else:
                place.insert(at, text)
                at += 1
        project.write({found.file: "\n".join(line for place in lines for line in place)})


def tables(hint):
    """The config lines that a hint shows."""
    return "".join(line[4:] + "\n" for line in hint.split("\n") if line.startswith("    "))
