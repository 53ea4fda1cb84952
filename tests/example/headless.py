"""The same game as headless.c, in Python."""

import sys
import time

sys.path.insert(0, "build/shaders/python")

from game import Reloader, marble, mesh, sky

reloader = Reloader(marble.program, mesh.program, sky.program)
print("running", flush=True)
while True:
    for change in reloader.poll():
        program = change.program
        if change.safe:
            last = program.select(next(program.variants()))[program.labels[-1]]
            print(f"reloaded {program.name} {last.code.hex()}", flush=True)
        else:
            print(f"refused {program.name}: {change.error}", flush=True)
    time.sleep(0.016)
