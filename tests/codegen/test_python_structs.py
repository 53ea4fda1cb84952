"""What a user does with a generated class."""

import copy
import gc
import mmap
import pickle
import subprocess
import sys

import numpy
import pytest
from pyglet import math as pyglet
from pyglm import glm

from support.bindings import checked
from support.tools import run

SHADER = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Light { vec3 color; float range; };
layout(binding = 0) uniform Camera {
    mat4 view; mat3 normal; layout(row_major) mat4x3 wide; vec4 spin; float exposure; uint count; ivec2 size;
    Light sun; Light lamps[2]; float16_t small;
} camera;
struct Particle { mat4 model; vec3 position; float age; };
layout(binding = 1) buffer Swarm { uint used; Particle particles[]; } swarm;
void main() {}
"""
PROGRAM = checked("a", {"comp": SHADER})


@pytest.fixture
def module(bindings):
    return bindings.publish(PROGRAM).load().a


def test_every_kind_of_matrix_means_the_same(module):
    rows = [[1, 0, 0, 5], [0, 1, 0, 6], [0, 0, 1, 7], [0, 0, 0, 1]]
    moved = glm.translate(glm.vec3(5, 6, 7))
    forms = [numpy.array(rows, kind, order=order) for kind in ("f4", "f8", ">f4", "i8") for order in "CF"]
    camera = module.Camera()
    for value in (
        rows,
        moved,
        glm.dmat4(moved),
        *forms,
        [numpy.array(row) for row in rows],
        module.Camera(view=rows).view,
    ):
        camera.view = numpy.zeros((4, 4))
        camera.view = value
        assert bytes(camera)[:64] == moved.to_bytes()
        assert camera.view == rows
    assert module.Camera(wide=glm.mat4x3(moved)).wide == rows[:3]


MATRICES = """#version 450
layout(binding = 0) buffer Block {
    mat4 plain4; layout(row_major) mat4 rows4; dmat4 double4; mat4 many4[2]; layout(row_major) mat4 many_rows4[2];
    mat3 plain3; layout(row_major) mat3 rows3; dmat3 double3; mat3 many3[2]; layout(row_major) mat3 many_rows3[2];
    vec4 columns4[4]; vec3 columns3[3]; float flat4[16]; float flat3[9];
} block;
void main() {}
"""


class Transform(pyglet.Mat4):
    pass


@pytest.mark.parametrize(
    ("side", "ours", "theirs"),
    [
        (
            4,
            pyglet.Mat4.from_translation(pyglet.Vec3(5, 6, 7)) @ pyglet.Mat4.from_scale(pyglet.Vec3(2, 3, 0.5)),
            glm.translate(glm.vec3(5, 6, 7)) @ glm.scale(glm.vec3(2, 3, 0.5)),
        ),
        (4, Transform(*range(16)), glm.mat4(*range(16))),
        (3, pyglet.Mat3().translate(5, 6).scale(2, 3), glm.translate(glm.vec2(5, 6)) @ glm.scale(glm.vec2(2, 3))),
    ],
    ids=["Mat4", "subclass", "Mat3"],
)
def test_pyglets_matrices_give_the_bytes_of_pyglms(bindings, side, ours, theirs):
    module = bindings.publish(checked("a", {"comp": MATRICES})).load().a

    def filled(matrix):
        block = module.Block(**{f"{name}{side}": matrix for name in ("plain", "double", "columns")})
        block[f"rows{side}"][:] = matrix
        block[f"many{side}"] = [matrix, matrix]
        block[f"many_rows{side}"][0] = matrix
        block[f"many_rows{side}"][1:] = [matrix]
        return block

    assert bytes(filled(ours)) == bytes(filled(theirs))
    assert filled(ours)[f"rows{side}"][0][side - 1] == theirs[side - 1][0] != 0
    assert module.Block(**{f"flat{side}": ours})[f"flat{side}"] == tuple(ours)
    with pytest.raises(TypeError, match="a pyglet matrix can only be assigned whole"):
        module.Block().plain4[:3] = ours


def test_pyglets_vectors_and_quaternion_keep_their_order(module):
    ours = module.Camera(spin=pyglet.Vec4(1, 2, 3, 4), size=pyglet.Vec2(5, 6))
    theirs = module.Camera(spin=glm.vec4(1, 2, 3, 4), size=glm.ivec2(5, 6))
    ours.sun.color, theirs.sun.color = pyglet.Vec3(0.1, 0.2, 0.3), glm.vec3(0.1, 0.2, 0.3)
    assert bytes(ours) == bytes(theirs)
    # As pyglet's own uniforms send it, and as the first release did.
    assert module.Camera(spin=pyglet.Quaternion(w=1, x=2, y=3, z=4)).spin == (1, 2, 3, 4)


def test_vectors(module):
    for value in ((1, 2, 3, 4), glm.vec4(1, 2, 3, 4), glm.quat(4, 1, 2, 3), numpy.arange(1, 5), range(1, 5)):
        assert module.Camera(spin=value).spin == (1, 2, 3, 4)
    assert module.Camera(count=numpy.True_, exposure=numpy.float32(2)).count == 1


@pytest.mark.parametrize(
    ("member", "value", "error", "message"),
    [
        ("view", numpy.eye(3), ValueError, r"Camera.view: expected the shape \(4, 4\), got \(3, 3\)"),
        ("view", numpy.ones(4), ValueError, "shape"),
        ("view", numpy.ones(16), ValueError, "shape"),
        ("view", glm.mat3(), ValueError, "4 rows and 4 columns"),
        ("view", pyglet.Mat3(), ValueError, "4 rows and 4 columns, got a Mat3"),
        ("wide", pyglet.Mat4(), ValueError, "3 rows and 4 columns, got a Mat4"),
        ("view", tuple(range(16)), ValueError, "expected 4 elements, got 16"),
        ("view", pyglet.Vec4(), TypeError, "expected 4 elements"),
        ("view", [[9] * 4] * 3 + [[9] * 3], ValueError, "expected 4 elements, got 3"),
        ("view", [[9] * 4] * 3 + [[9, 9, 9, "x"]], TypeError, "expected a number"),
        ("view", [[9] * 5] * 4, ValueError, "got 5"),
        ("view", 1.0, TypeError, "expected 4 elements"),
        ("view", numpy.eye(4, dtype=complex), TypeError, "complex"),
        ("wide", glm.mat3x4(), ValueError, "3 rows and 4 columns"),
        ("spin", (1, 2, 3), ValueError, "expected 4 elements, got 3"),
        ("spin", b"abcd", TypeError, "expected 4 elements"),
        ("spin", {1, 2, 3, 4}, TypeError, "expected 4 elements"),
        ("exposure", "1", TypeError, "number"),
        ("count", 1.5, TypeError, "Camera.count: expected an integer"),
        ("count", -1, ValueError, "-1 does not fit in a uint32"),
        ("small", 1e9, ValueError, "does not fit in a float16"),
        ("size", numpy.ones(2), TypeError, "expected integers"),
        ("size", numpy.array([1, 2**31]), ValueError, "does not fit"),
        ("sun", (1, 2, 3, 4), TypeError, "expected a Light"),
        ("lamps", numpy.zeros(2), TypeError, "Light.dtype"),
        ("veiw", 1, AttributeError, "veiw"),
    ],
)
def test_a_wrong_value_raises_and_changes_nothing(module, member, value, error, message):
    before = bytes(range(1, 101)) * 3
    camera = module.Camera.from_buffer(before)
    camera.view = numpy.array(camera.view)
    with pytest.raises(error, match=message):
        setattr(camera, member, value)
    assert bytes(camera) == before[: camera.nbytes]


def test_a_misspelt_name_gets_a_suggestion(module):
    with pytest.raises(TypeError, match="Camera has no member 'exposre'; did you mean 'exposure'"):
        module.Camera(exposre=1)
    with pytest.raises(KeyError, match="did you mean 'view'"):
        module.Camera()["veiw"]


def test_members_are_live_views(module):
    camera = module.Camera()
    camera.lamps[-1].color[1] = 5
    camera.sun = camera.lamps[1]
    camera.spin[1:3] = (2, 3)
    numpy.asarray(camera.normal)[0, 2] = 7
    assert (camera.sun, camera.spin, camera.normal[0]) == (module.Light(color=(0, 5, 0)), [0, 2, 3, 0], [0, 0, 7])
    with pytest.raises(IndexError):
        camera.lamps[2]
    view = camera.spin
    del camera
    gc.collect()
    assert view.tolist() == [0, 2, 3, 0]


def test_from_buffer_shares_what_it_can_and_lets_go(module):
    with mmap.mmap(-1, 1024) as memory:
        camera = module.Camera.from_buffer(memory, 256)
        for _ in range(2):
            camera.view = numpy.eye(4)
        assert memory[256:260] == numpy.float32(1).tobytes()
        del camera
    with pytest.raises(ValueError, match="needs 16 bytes at offset 0, and there are 15"):
        module.Light.from_buffer(bytes(15))


def test_a_runtime_sized_array(module):
    swarm = module.Swarm.sized(1000)
    assert len(bytes(swarm)) == module.Swarm.size_for(1000) == 16 + 80 * 1000
    assert isinstance(swarm, module.Swarm)
    records = numpy.zeros(1000, module.Particle.dtype)
    records["age"] = numpy.arange(1000)
    module.Particle.numpy_view(records, "model")[:, 0, 3] = 9
    swarm.particles = records
    assert (swarm.particles[999].age, swarm.particles[5].model[0][3]) == (999, 9)
    assert records["model"]["columns"][0, 3, 0] == 9
    assert module.Swarm(particles=records) == module.Swarm.from_buffer(bytes(swarm)) == swarm
    numpy.asarray(swarm.particles)["position"] = 2
    assert swarm.particles[3].position == (2, 2, 2)
    assert len(module.Swarm().particles) == len(numpy.asarray(module.Swarm.sized(0).particles)) == 0
    with pytest.raises(ValueError, match=r"expected the shape \(1000,\)"):
        swarm.particles = records[:5]
    with pytest.raises(TypeError, match="does not end in an array"):
        module.Camera.sized(3)


def test_a_dtype_does_not_take_a_matrix_that_it_would_transpose(module):
    with pytest.raises(ValueError, match="broadcast"):
        numpy.zeros(3, module.Particle.dtype)["model"] = numpy.zeros((3, 4, 4))


def test_copies_are_independent(module):
    for original in (module.Camera(view=numpy.eye(4)), module.Swarm(used=1, particles=[module.Particle(age=2)])):
        for twin in (copy.copy(original), copy.deepcopy(original), pickle.loads(pickle.dumps(original))):
            assert twin == original
            memoryview(twin).cast("B")[0] = 7
            assert twin != original


def test_one_layout_is_one_class_in_every_program(bindings):
    game = bindings.publish(
        PROGRAM, checked("b", {"frag": SHADER}), checked("c", {"frag": SHADER.replace("age", "n")})
    ).load()
    assert game.a.Camera is game.b.Camera is game.c.Camera
    assert game.a.Particle is not game.c.Particle
    bindings.check('#include "game.h"\nvoid f(game_a_Camera *a, game_b_Camera *b) { *a = *b; }\n')


def test_the_package_needs_only_the_standard_library_and_imports_programs_lazily(bindings):
    bindings.publish(PROGRAM, checked("b", {"frag": SHADER}))
    script = "import game, sys; print(len(game.a.Camera(spin=[1] * 4)), game.a.shaders(), 'game.b' in sys.modules)"
    assert run(sys.executable, "-S", "-c", script, cwd=bindings.folder / "python") == "256 <a: comp> False\n"


def test_strict_mypy_accepts_good_use_and_finds_each_mistake(bindings):
    awkward = SHADER.replace("exposure", "lambda").replace("Light", "Stage").replace("count", "self")
    bindings.publish(PROGRAM, checked("b", {"comp": SHADER}, axes={"X": ["p", "q"]}), checked("2", {"frag": awkward}))
    (bindings.folder / "python/use.py").write_text("""\
import game
from game import a, b
camera: a.Camera = b.Camera(view=[[1.0] * 4] * 4, exposure=1, sun=a.Light(range=2))
camera.lamps[0].color = (1, 2, 3)
number: float = camera.view[1][2] + camera.exposure + len(memoryview(camera)) + len(bytes(camera))
code: bytes = b.shaders(X="p")["comp"].code
changes: list[game.runtime.Change] = game.Reloader(game.a.program).poll()
camera.veiw = 1  # wrong
a.Camera(exposre=1)  # wrong
camera.count = 1.5  # wrong
camera.sun = a.Particle()  # wrong
b.shaders(X="r")  # wrong
text: str = camera.lamps[0].range  # wrong
from pyglet.math import Mat3, Mat4, Vec4
camera.view = Mat4()
a.Camera(normal=Mat3(), spin=Vec4())
""")
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "use.py", "game"]
    done = subprocess.run(command, cwd=bindings.folder / "python", capture_output=True, text=True)
    places = {line.split(": ")[0] for line in done.stdout.splitlines() if ": error" in line}
    assert places == {f"use.py:{number}" for number in range(8, 14)}, done.stdout


def test_several_indices_at_once(module):
    camera, twin = module.Camera(), module.Camera()
    camera.view[0, 3], camera.wide[-1, 1], camera.normal[1, :2] = 5, 6, (7, 8)
    twin.view[0][3], twin.wide[-1][1], twin.normal[1][:2] = 5, 6, (7, 8)
    assert bytes(camera) == bytes(twin)
    assert (camera.view[0, 3], camera.view[3, 0], camera.normal[1, 1:]) == (5, 0, [8, 0])
    for index in ((0, 4), (0, 0, 0), (0, 0, 0, 0), ()):
        with pytest.raises(IndexError):
            camera.view[index] = 1
    with pytest.raises(TypeError, match="only the last index can be a slice"):
        camera.view[:, 3] = (1, 2, 3, 4)
    assert bytes(camera) == bytes(twin)
