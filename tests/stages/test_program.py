"""A program's build is a pure function."""

import pickle
import shutil
import subprocess
import sys

from shaderpipe.coordinator.runner import Runner
from support.project import FRAGMENT, VERTEX, tree

ELSEWHERE = """
import pickle, sys
from shaderpipe.compilers.execute import execute
from shaderpipe.stages.program import build_program
steps, outcomes = build_program(pickle.load(sys.stdin.buffer), {}), None
try:
    while True:
        outcomes = {key: execute(job) for key, job in steps.send(outcomes).items()}
except StopIteration as end:
    pickle.dump((end.value.generated.files, [found.code for found in end.value.diagnostics]), sys.stdout.buffer)
"""


def test_another_process_gets_the_same_result_from_the_input_alone(project, monkeypatch, tmp_path):
    given, ask = [], Runner.ask
    monkeypatch.setattr(Runner, "ask", lambda self, order, done: (given.append(order.work), ask(self, order, done)))
    vertex = VERTEX.replace("void main", '#include "spare.glsl"\nvoid main')
    project.write({"a.vert": vertex, "a.frag": FRAGMENT, "spare.glsl": "layout(location = 1) out float spare;\n"})
    assert project.write({"shaderpipe.toml": '[compile]\noptimize = "performance"\n'}).build().ok
    published = tree(project.output)
    shutil.rmtree(project.root)

    command = [sys.executable, "-c", ELSEWHERE]
    done = subprocess.run(command, input=pickle.dumps(given[0]), cwd=tmp_path, stdout=subprocess.PIPE, check=True)
    files, found = pickle.loads(done.stdout)
    assert found == ["unused-output"]
    assert "spv/a.vert.spv" in files and files.items() <= published.items()
