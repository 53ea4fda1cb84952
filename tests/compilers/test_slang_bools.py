"""A bool in memory is unsigned, wherever it is declared and whatever the code does with it."""

import pytest

from shaderpipe.config.settings import Compiler
from shaderpipe.reflect import Array, Struct, reflect
from support.jobs import module_of
from support.spirv import assert_valid

TYPES = "struct S { bool on; int n; bool2 pair; bool many[2]; }; RWStructuredBuffer<float> o;"
FLAGS = {("on", "uint"), ("n", "int"), ("pair", "uint"), ("many", "uint")}


def kinds(declarations, body, parameters="", **fields):
    text = f"{TYPES} {declarations} [numthreads(1, 1, 1)] void main({parameters}) {{ {body} }}"
    spirv = module_of(text, "comp", language="slang", **fields)
    assert_valid(spirv, fields.get("target", "vulkan1.2"))
    (entry,) = reflect(spirv).entry_points
    found = set()
    types = [("", type) for type in (*(d.type for d in entry.descriptors + entry.push_constants), *entry.pointees)]
    for name, type in types:
        if isinstance(type, Struct):
            types += [(member.name, member.type) for member in type.members]
        elif isinstance(type, Array) or hasattr(type, "element"):
            types.append((name, type.element))
        elif name != "data" and hasattr(type, "kind"):
            found.add((name, type.kind))
    return found


@pytest.mark.parametrize("target", ["vulkan1.1", "vulkan1.2"])
@pytest.mark.parametrize(
    "body",
    [
        "o[0] = b[0].on && b[0].pair.y && b[0].many[b[0].n];",
        "b[0].on = o[0] > 0; b[0].pair.x = true; b[0].pair = !b[1].pair; b[0].many[b[0].n] = false;",
        "b[0] = b[1];",
        "b[0].many = b[1].many;",
        "S s = b[0]; s.on = !s.on; s.many[1] = any(s.pair); b[1] = s;",
        "S s = { true, 1, bool2(true, false), { false, true } }; b[0] = s;",
        "b[0] = (S)0;",
        "b[0] = o[0] > 0 ? b[1] : b[2];",
        "flip(b[0].on); b[0].pair = b[1].pair.yx;",
    ],
)
def test_whatever_the_code_does(body, target):
    assert kinds("RWStructuredBuffer<S> b; void flip(inout bool x) { x = !x; }", body, target=target) == FLAGS


@pytest.mark.parametrize(
    ("declarations", "parameters"),
    [
        ("ConstantBuffer<S> s;", ""),
        ("ParameterBlock<S> s;", ""),
        ("[[vk::push_constant]] S s;", ""),
        ("cbuffer U { S s; };", ""),
        ("uniform S* s;", ""),
        ("", "uniform S s"),
        ("namespace space { struct T { bool on; S s; }; } ConstantBuffer<space.T> s;", ""),
    ],
)
def test_wherever_the_struct_is(declarations, parameters):
    assert kinds(declarations, "o[0] = s.on;", parameters) == FLAGS


@pytest.mark.parametrize(
    ("declarations", "parameters"),
    [
        ("cbuffer U { bool on; int n; };", ""),
        ("uniform bool on; uniform int n;", ""),
        ("", "uniform bool on, uniform int n"),
    ],
)
def test_outside_any_struct(declarations, parameters):
    assert kinds(declarations, "o[n] = on;", parameters) == {("on", "uint"), ("n", "int")}


def test_with_full_debug_information():
    assert kinds("ConstantBuffer<S> s;", "S t = s; o[0] = t.on;", compiler=Compiler(flags=("-g2",))) == FLAGS


def test_an_int_of_the_same_name_stays_signed():
    declarations = (
        "struct G<T> { T x; }; ConstantBuffer<G<int>> a; ConstantBuffer<G<bool>> b; cbuffer U { int on; S s; };"
    )
    assert {("x", "int"), ("on", "int"), ("on", "uint")} <= kinds(declarations, "o[a.x + on] = b.x && s.on;")
