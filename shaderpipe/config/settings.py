"""The config after profiles, programs and arguments are merged: plain values that need no pydantic."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, NamedTuple

from shaderpipe.spirv.stage import Stage

if TYPE_CHECKING:
    from shaderpipe.reflect.model import Descriptor

Language = Literal["glsl", "hlsl", "slang", "spirv", "dxbc"]
BINARY_LANGUAGES = ("spirv", "dxbc")
"""Their files are stages only where they are declared, and are never read as text."""
Optimize = Literal["none", "performance", "size"]
Value = bool | int | str
Defines = tuple[tuple[str, str], ...]
DEFAULT_OUTPUT = "build/shaders"
MOST_STRAYS = 4
"""A hint names no more of `Program.strays`, so that hints do not grow with the project."""
LANGUAGES = ("c", "python")
"""Those that bindings can be generated in."""
API_NAMES = ("vulkan", "wgpu", "sdl3", "opengl", "gles", "metal", "direct3d")
TEXT_APIS = ("opengl", "gles", "metal", "direct3d")
"""Those whose shaders SPIRV-Cross writes."""
BINDING_FLAGS = ("update_after_bind", "update_unused_while_pending", "partially_bound", "variable_count", "mutable")


def macro_text(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)


class Compiler(NamedTuple):
    """`[compile.glsl]`, `[compile.hlsl]`, `[compile.slang]` or `[compile.dxbc]`."""

    kind: Literal["bundled", "shaderc", "dxc", "vkd3d", "command", "spirv_cross"] = "bundled"
    library: str | None = None
    command: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    validator: str | None = None
    """The library of SPIRV-Tools that was found beside it. None for the bundled one."""


class ApiOptions(NamedTuple):
    """A graphics API other than Vulkan, with its table under `[compile]`."""

    name: str
    flip_y: bool = False
    remap_depth: bool = False
    """To this API's range, from the other one."""
    version: int | None = None


class Options(NamedTuple):
    """`[compile]`, as it stands for one program. Paths are relative to the project's folder."""

    target: str = "vulkan1.2"
    include_dirs: tuple[str, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    optimize: Optimize = "none"
    debug: bool = False
    language: Language = "glsl"
    glsl: Compiler = Compiler()
    hlsl: Compiler = Compiler()
    slang: Compiler = Compiler()
    dxbc: Compiler = Compiler("vkd3d")
    register_shifts: tuple[tuple[str, int], ...] = ()
    """By register letter: b, t, s or u."""
    libraries: tuple[str, ...] = ()
    merge: bool = False
    flip_y: bool = False
    remap_depth: bool = False
    pack: bool = False
    vulkan: bool = True
    """Whether `apis` has it. `flip_y` and `remap_depth` above are Vulkan's own."""
    apis: tuple[ApiOptions, ...] = ()
    """The others."""
    spirv_cross: Compiler = Compiler("spirv_cross")

    @property
    def translates(self) -> bool:
        return any(each.name in TEXT_APIS for each in self.apis)

    def compiler(self, language: Language) -> Compiler:
        return {"glsl": self.glsl, "hlsl": self.hlsl, "slang": self.slang, "dxbc": self.dxbc}.get(language, Compiler())


class SetBinding(NamedTuple):
    """One binding of a descriptor set that the engine owns, from `[sets.NAME]`."""

    set_name: str
    set: int
    binding: int
    name: str
    kind: str
    """The value of a `DescriptorKind`."""
    count: int | None = 1  # type: ignore[assignment]
    """None for a header's runtime-sized array that the config gives no size."""
    stages: tuple[Stage, ...] = ()
    """Empty for all stages."""
    dynamic: bool = False
    line: int | None = None
    config: str | None = None
    """With `line`, where the config lists it or names its header."""
    flags: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """The kinds that a mutable binding can hold."""
    header: str | None = None
    declared: tuple["Descriptor", ...] = ()
    """The variables that the header has here."""


class VertexStream(NamedTuple):
    """One of `vertex_buffers`."""

    name: str
    inputs: tuple[str, ...] = ()
    rate: Literal["vertex", "instance"] = "vertex"


class Host(NamedTuple):
    """`[bindings]`: what the host knows and reflection cannot."""

    dynamic: tuple[str, ...] = ()
    array_sizes: tuple[tuple[str, int], ...] = ()
    vertex_formats: tuple[tuple[str, str], ...] = ()
    c_types: tuple[tuple[str, str], ...] = ()
    c_includes: tuple[str, ...] = ()
    flags: tuple[tuple[str, tuple[str, ...]], ...] = ()
    constants: tuple[str, ...] = ()
    vertex_buffers: tuple[VertexStream, ...] = ()
    lines: tuple[tuple[str, tuple[str | None, int | None]], ...] = ()
    """The file and the line that set each of those."""

    def flags_of(self, names: Collection[str]) -> tuple[str, ...]:
        """For a binding with these names, in the order of BINDING_FLAGS."""
        given = {flag for name, flags in self.flags if name in names for flag in flags}
        return tuple(flag for flag in BINDING_FLAGS if flag in given) if given else ()


class SetHeader(NamedTuple):
    """A set's `from`. It is read with the project's settings and not a program's, so that all get one layout."""

    set_name: str
    set: int
    file: str
    language: Language
    options: Options
    host: Host
    line: int | None
    config: str | None


class HitGroup(NamedTuple):
    name: str
    stages: tuple[tuple[Stage, str], ...]
    """Each as the config names it: by its file or by its entry point."""
    line: int | None


class Limits(NamedTuple):
    """`[limits]`: how much input we take before refusing it."""

    source_mib: int = 64
    include_depth: int = 128
    variants: int = 65536
    compile_seconds: float = 300


class Shader(NamedTuple):
    """One stage of a program, before it is compiled."""

    file: str
    stage: Stage
    entry: str
    language: Language
    label: str
    """Unique in its program, and part of its output's name: "vert", or "rmiss2" for a second miss stage."""
    register_shifts: tuple[tuple[str, int], ...] = ()
    """Those that it has in place of its program's."""
    defines: Defines = ()
    """Those that it has beside its program's, or in their place."""
    output: str | None = None
    """Its file's name below `spv/`, with each axis in braces. None for the usual name."""
    line: int | None = None
    """Of `output`."""


class Axis(NamedTuple):
    name: str
    values: tuple[Value, ...]
    macros: tuple[Defines, ...] | None = None
    """What each value defines. None if the axis is a macro, which has its values."""

    def defines(self, value: Value) -> Defines:
        return ((self.name, macro_text(value)),) if self.macros is None else self.macros[self.values.index(value)]

    def macro_names(self) -> set[str]:
        return {self.name} if self.macros is None else {name for each in self.macros for name, _ in each}


def output_name(template: str, axes: tuple[Axis, ...], values: tuple[Value, ...]) -> str:
    """A stage's `output` for one variant."""
    for axis, value in zip(axes, values, strict=True):
        template = template.replace(f"{{{axis.name}}}", macro_text(value))
    return template


class Program(NamedTuple):
    """Everything that decides one program's outputs, apart from the content of its files."""

    name: str
    identifier: str
    shaders: tuple[Shader, ...]
    """In the order in which they run."""
    project: str = "shaders"
    """The prefix of generated names."""
    options: Options = Options()
    declared: bool = True
    """False if its files were grouped by name, in which case it may be only part of a pipeline."""
    partial: bool = False
    """True if the engine pairs its stages with others."""
    closed: bool = False
    """True if its stages can be taken to run only with each other, so that what none of them reads can go."""
    strays: tuple[Shader, ...] = ()
    """A few tessellation and geometry shaders of its folder that have no vertex shader of their name, for a hint."""
    axes: tuple[Axis, ...] = ()
    exclude: tuple[tuple[tuple[str, Value], ...], ...] = ()
    allow: tuple[str, ...] = ()
    device_limits: tuple[tuple[str, int], ...] = ()
    sets: tuple[SetBinding, ...] = ()
    set_headers: tuple[SetHeader, ...] = ()
    """The build of the program adds their bindings to `sets`."""
    hit_groups: tuple[HitGroup, ...] = ()
    host: Host = Host()
    limits: Limits = Limits()
    config: str | None = None
    """The name of the config file that declares it, for diagnostics that point there."""
    line: int | None = None
    """Where that file declares it."""
    table: str = ""
    """Its name under `[programs]`, which may be a pattern."""
    generate: tuple[str, ...] = LANGUAGES
    falses: tuple[str, ...] = ()
    """The macros that the config sets to `false`, and the axes that are ever 0."""
    hides: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each file that its name would make a program of, and that only programs with macros of their own build. With
    it are this program's."""

    @property
    def whole(self) -> bool:
        """Whether its author says that it has every stage of its pipeline."""
        return self.declared and not self.partial

    def for_stage(self, defines: Defines) -> "Program":
        """As a stage with some defines of its own sees it."""
        merged = tuple(sorted((dict(self.options.defines) | dict(defines)).items()))
        return self._replace(options=self.options._replace(defines=merged)) if defines else self


class Cache(NamedTuple):
    """`[cache]`."""

    size_mib: int = 2048
    shared: str | None = None
    """A URL, or the absolute path of a folder."""
    upload: bool = False
    timeout_seconds: float = 5


class Request(NamedTuple):
    """What the caller asks of a build, beside the config."""

    path: str
    """An absolute path, of a config file or a folder."""
    output: str | None = None
    profile: str | None = None
    defines: tuple[tuple[str, str], ...] = ()
    werror: bool = False
    publish: bool = True
    jobs: int | None = None
    in_editor: bool = False
