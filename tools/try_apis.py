"""Builds a folder of shaders for each API, and gives all that builds to wgpu and to Mesa. Prints the counts.

usage: try_apis.py FOLDER OUTPUT [API ...]

Each vertex, fragment and compute file is built alone, and then as part of its program. The folder's config may have
a [compile] table. OUTPUT/direct3d then has the HLSL, which `try_apis.py --dxc OUTPUT` compiles wherever there is a DXC.
"""

import ctypes
import functools
import importlib
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import shaderpipe
from shaderpipe.compilers import table
from shaderpipe.compilers.dxc.api import Dxc
from shaderpipe.config.settings import API_NAMES, Compiler

_TARGETS = {"float": "rgba16float", "int": "r32sint", "uint": "r32uint"}
_PROFILES = {"vert": "vs_6_0", "frag": "ps_6_0", "comp": "cs_6_0"}
_EGL_SURFACELESS, _EGL_ES, _EGL_OPENGL, _EGL_VERSION, _EGL_END = 0x31DD, 0x30A0, 0x30A2, 0x3098, 0x3038
_FEATURES = ["immediates", "clip-distances", "dual-source-blending", "primitive-index"]


@functools.cache
def wgpu_device(features: tuple[str, ...] = tuple(_FEATURES)) -> Any:
    adapters = importlib.import_module("wgpu").gpu.enumerate_adapters_sync()
    adapter = next(
        each for each in adapters if (each.info["adapter_type"], each.info["backend_type"]) == ("CPU", "Vulkan")
    )
    return adapter.request_device_sync(required_features=features, required_limits={"max-immediate-size": 128})


def gl_context(api: str = "opengl") -> Any:
    """It is made current each time, as wgpu's search for adapters leaves another one so."""
    if api == "opengl":
        return _gl_context().__enter__()
    context, make_current = _gles_context()
    make_current()
    return context


@functools.cache
def _gles_context() -> tuple[Any, Callable[[], object]]:
    """moderngl cannot make one for OpenGL ES, but it can drive one."""
    egl, pointer = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = pointer
    display = pointer(egl.eglGetPlatformDisplay(_EGL_SURFACELESS, None, None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(_EGL_ES)
    made = pointer(egl.eglCreateContext(display, None, None, (ctypes.c_int * 3)(_EGL_VERSION, 3, _EGL_END)))
    egl.eglBindAPI(_EGL_OPENGL)
    make_current = functools.partial(egl.eglMakeCurrent, display, None, None, made)
    make_current()
    moderngl = importlib.import_module("moderngl")
    moderngl.init_context(SimpleNamespace(load_opengl_function=lambda name: egl.eglGetProcAddress(name.encode()) or 0))
    context = moderngl.get_context()
    assert "OpenGL ES" in context.info["GL_VERSION"]
    return context, make_current


@functools.cache
def _gl_context() -> Any:
    return importlib.import_module("moderngl").create_context(standalone=True, backend="egl", require=430)


def wgpu_pipeline(shaders: Any, format: str | None = None) -> tuple[Any, Any, list[Any]]:
    """A device with just the features that the program names, a pipeline if it has the stages, and its groups."""
    layout = shaders.layout
    device = wgpu_device(layout.apis["wgpu"].features)
    groups = [device.create_bind_group_layout(entries=each) for each in layout.wgpu_bind_group_layouts()]
    made = device.create_pipeline_layout(bind_group_layouts=groups, immediate_size=layout.push_size)
    stages = {label: shaders.wgpu_stage(device, label) for label in shaders}
    if "comp" in stages:
        return device, device.create_compute_pipeline(layout=made, compute=stages["comp"]), groups
    if "vert" not in stages:
        return device, None, groups
    targets: dict[int, dict[str, Any]] = {}
    for each in layout.outputs:
        kind = "uint" if each.type[0] == "u" else "int" if each.type[0] == "i" else "float"
        count = re.search(r"\[(\d+)\]", each.type)
        for location in range(each.location, each.location + (int(count[1]) if count else 1)):
            targets[location] = {"format": format or _TARGETS[kind].replace("rgba", "r")}
        if each.index:
            factors = {"src_factor": "src1", "dst_factor": "zero", "operation": "add"}
            targets[0]["blend"] = {"color": factors, "alpha": factors}
    listed = [targets.get(at, {"format": "r8unorm", "write_mask": 0}) for at in range(max(targets, default=-1) + 1)]
    depth = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": "always"}
    pipeline = device.create_render_pipeline(
        layout=made,
        vertex={**stages["vert"], "buffers": layout.wgpu_vertex_buffers()},
        fragment={**stages["frag"], "targets": listed} if "frag" in stages else None,
        depth_stencil=None if format else depth,
    )
    return device, pipeline, groups


def load(api: str, shaders: Any) -> None:
    """Raises whatever the API does."""
    if api == "wgpu":
        wgpu_pipeline(shaders)
    elif api in ("opengl", "gles"):
        try:
            shaders.moderngl_program(gl_context(api)).release()
        except Exception as error:
            # One stage has compiled by then, and GLSL ES wants both.
            if not (len(shaders) == 1 and "Linker failed" in str(error) and "lacks a" in str(error)):
                raise


def package_in(output: Path, name: str) -> Any:
    for module in [each for each in sys.modules if each.partition(".")[0] == name]:
        del sys.modules[module]
    sys.path.insert(0, str(output / "python"))
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    finally:
        del sys.path[0]


def refused_by_dxc(folder: Path) -> Iterator[tuple[str, str | None]]:
    """Each HLSL file below a folder, with DXC's complaint if it has one."""
    dxc = Dxc(table.find(Compiler("dxc"), "hlsl").library or "")
    for path in sorted(folder.rglob("*.hlsl")):
        label = re.findall(r"\.(vert|frag|comp)\b", path.name)[-1]
        output, log = dxc.compile("a.hlsl", "main", _PROFILES[label], [], {"a.hlsl": path.read_bytes()}.get)
        yield path.relative_to(folder).as_posix(), None if output else log


def _declare(folder: Path) -> str:
    files = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*"))]
    stages = [name for name in files if re.search(r"\.(vert|frag|comp)(\.hlsl)?$", name)]
    lines = ["project.name = 'tried'", "project.generate = ['python']"]
    lines += (f"profiles.{api}.apis = ['{api}']" for api in API_NAMES)
    lines += (f"programs.'alone/{name}' = {{ stages = ['{name}'], partial = true }}" for name in stages)
    pairs = ((name, name.replace(".vert", ".frag")) for name in stages if ".vert" in name)
    lines += (f"programs.'both/{a}' = {{ stages = ['{a}', '{b}'] }}" for a, b in pairs if b in stages)
    own = folder / "shaderpipe.toml"
    return "\n".join([*lines, own.read_text(encoding="utf-8") if own.exists() else ""])


def _try(project: Path, output: Path, api: str, wanted: set[str]) -> None:
    result = shaderpipe.build(project, profile=api, output=output / api)
    built = json.loads((output / api / "manifest.json").read_bytes())["programs"]
    package, faults = package_in(output / api, "tried"), set()
    for name in package.PROGRAMS:
        module = getattr(package, name)
        try:
            load(api, module.shaders())
        except Exception as error:
            faults.add(module.program.name)
            print(f"  REFUSED {module.program.name}: {' '.join(str(error).split())[:400]}")
    reasons = Counter(
        each.message for each in result.diagnostics if each.program in wanted and each.severity == "error"
    )
    alone = {name for name in wanted if name.startswith("alone/")}
    for kind, names in (("stages", alone), ("programs", wanted - alone)):
        print(f"{api}: {len(names & built.keys())} of {len(names)} {kind} build; {len(names & faults)} do not load")
    print("".join(f"  {count:3} {message[:200]}\n" for message, count in reasons.most_common()), end="")


def main(arguments: list[str]) -> None:
    if arguments[0] == "--dxc":
        verdicts = dict(refused_by_dxc(Path(arguments[1], "direct3d", "direct3d")))
        print("".join(f"REFUSED {name}: {log[:400]}\n" for name, log in verdicts.items() if log), end="")
        return print(f"DXC compiles {list(verdicts.values()).count(None)} of {len(verdicts)}")
    output = Path(arguments[1]).resolve()
    project = Path(shutil.copytree(arguments[0], output / "project", dirs_exist_ok=True))
    (project / "shaderpipe.toml").write_text(_declare(Path(arguments[0])), encoding="utf-8")
    shaderpipe.build(project, output=output / "vulkan")
    programs = json.loads((output / "vulkan/manifest.json").read_bytes())["programs"]
    wanted = {name for name, each in programs.items() if _PROFILES.keys() >= set(each["shaders"])}
    for api in arguments[2:] or API_NAMES[1:]:
        _try(project, output, api, wanted)
    return None


if __name__ == "__main__":
    main(sys.argv[1:])
