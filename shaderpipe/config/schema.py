"""The form of shaderpipe.toml, as pydantic models. They check a config and give editors its JSON Schema."""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Callable, Collection, Iterator
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, WrapValidator
from pydantic_core import ErrorDetails, PydanticCustomError

from shaderpipe.config.device_limits import DEVICE_LIMITS
from shaderpipe.config.document import Document, Key, suggest
from shaderpipe.config.settings import API_NAMES, BINDING_FLAGS, DEFAULT_OUTPUT
from shaderpipe.config.vertex_formats import VERTEX_FORMATS
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.diagnostics.codes import CODES
from shaderpipe.reflect.model import DescriptorKind
from shaderpipe.spirv.stage import SPIRV_VERSION, STAGE_BY_NAME


def _refuse(message: str, hint: str | None = None) -> PydanticCustomError:
    return PydanticCustomError("ours", "{message}", {"message": message, "hint": hint})


def _one_of(noun: str, known: Collection[str]) -> tuple[object, ...]:
    def check(value: str) -> str:
        if value not in known:
            other_api = known is SPIRV_VERSION and value in API_NAMES[1:]
            hint = f'for another API, write apis = ["{value}"]' if other_api else suggest(value, known, noun)
            raise _refuse(f"`{value}` is not among the {noun}", hint)
        return value

    def list_choices(schema: dict[str, Any]) -> None:
        schema["enum"] = sorted(known)

    return AfterValidator(check), Field(json_schema_extra=list_choices)


def _matching(pattern: str, wanted: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            near = re.sub(r"[- .]+", "_", value)
            raise _refuse(f"{value!r} is not {wanted}", f'write "{near}"' if re.fullmatch(pattern, near) else None)
        return value

    return AfterValidator(check)


def _either(wanted: str) -> WrapValidator:
    """One message for a union, where pydantic would give one for each of its members."""

    def check(value: object, handler: Callable[[object], object]) -> object:
        try:
            return handler(value)
        except ValidationError:
            raise _refuse(f"expected {wanted}") from None

    return WrapValidator(check)


Line = Annotated[str, _matching(r"[^\x00-\x08\n-\x1f]*(?<!\\)", "one line of text")]
Path = Annotated[str, _matching(r"[^\x00-\x1f]+", "a path (write a backslash as a forward slash)")]
Identifier = Annotated[str, _matching(r"[A-Za-z_][A-Za-z0-9_]*", "made of ASCII letters, digits and underscores")]
Count = Annotated[int, Field(ge=1, lt=1 << 32)]
Index = Annotated[int, Field(ge=0, lt=1 << 32)]
Integer = Annotated[int, Field(ge=-(1 << 63), lt=1 << 64)]
Value = Annotated[bool | Integer | Line, _either("a boolean, an integer or one line of text")]
Define = Annotated[
    bool | Integer | Annotated[float, Field(allow_inf_nan=False)] | Line,
    _either("a boolean, a number or one line of text"),
]
Shifts = dict[Literal["b", "t", "s", "u"], Index]
StageName = Annotated[str, *_one_of("stages", STAGE_BY_NAME)]
Target = Annotated[str, *_one_of("targets", SPIRV_VERSION)]
Api = Annotated[str, *_one_of("APIs", API_NAMES)]
Code = Annotated[str, *_one_of("diagnostic codes", CODES)]
Limit = Annotated[str, *_one_of("device limits", DEVICE_LIMITS)]
Kind = Annotated[str, *_one_of("descriptor kinds", [kind.value for kind in DescriptorKind])]
Flag = Annotated[str, *_one_of("binding flags", BINDING_FLAGS)]
Wildcards = Annotated[str, _matching(r"[A-Za-z0-9_*]+", "a name, with `*` for any part of it")]
Format = Annotated[str, *_one_of("vertex formats", VERTEX_FORMATS)]


class Table(BaseModel):
    # Only the top model is ever used directly, so the others need no validator of their own.
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class Project(Table):
    name: Annotated[str, _matching(r"[A-Za-z][A-Za-z0-9_]*", "a name that C and Python can both use")] = Field(
        "shaders", description="The prefix of generated names, and the name of the Python package."
    )
    sources: list[Path] = Field(["."], description="Folders that are searched for programs.")
    output: Path = Field(DEFAULT_OUTPUT, description="The folder that outputs are written to.")
    exclude: list[Path] = Field([], description="Patterns for paths that are not searched for programs.")
    generate: list[Literal["c", "python"]] = Field(["c", "python"], description="The bindings to write.")


class Compiler(Table):
    compiler: Annotated[
        Literal["bundled", "shaderc", "dxc"] | Annotated[list[str], Field(min_length=1)],
        _either('"bundled", "shaderc", "dxc" or a command as a list of arguments'),
    ] = Field("bundled", description="The bundled compiler, libshaderc, DXC, or a command as a list.")
    library: Path | None = Field(None, description="Your own libshaderc, DXC or Slang library.")
    flags: list[Line] = Field([], description="Passed to the compiler as they are.")


class Dxbc(Table):
    library: Path | None = Field(None, description="Your own libvkd3d-shader.")


class SpirvCross(Table):
    library: Path | None = Field(None, description="Your own SPIRV-Cross C library.")


class ClipSpace(Table):
    flip_y: bool = Field(False, description="Negate the position's y, for this API.")
    remap_depth: bool = Field(False, description="Map the position's depth to this API's range, from the other one.")


class OpenGl(ClipSpace):
    version: Literal[330, 400, 410, 420, 430, 440, 450, 460] | None = Field(None, description="The version of GLSL.")


class Gles(ClipSpace):
    version: Literal[300, 310, 320] | None = Field(None, description="The version of GLSL ES.")


class Compile(Table):
    target: Target = Field("vulkan1.2", description="The Vulkan version to build for.")
    include_dirs: list[Path] = Field([], description="Folders that are searched for includes, in order.")
    defines: dict[Identifier, Define] = Field({}, description="Preprocessor macros.")
    optimize: Literal["none", "performance", "size"] = Field("none", description="What to optimise for.")
    debug: bool = Field(False, description="Keep names, and add source text and line numbers.")
    language: Literal["glsl", "hlsl", "slang", "dxbc"] = Field(
        "glsl", description="For files whose extension does not say."
    )
    glsl: Compiler | None = Field(None, description="The compiler of GLSL.")
    hlsl: Compiler | None = Field(None, description="The compiler of HLSL.")
    slang: Compiler | None = Field(None, description="The compiler of Slang.")
    dxbc: Dxbc | None = Field(None, description="What translates Direct3D byte code.")
    register_shifts: Shifts = Field({}, description="Added to HLSL registers.")
    libraries: list[Path] = Field([], description="SPIR-V libraries that resolve the stages' imports.")
    merge: bool = Field(False, description="Link a program's stages into one module.")
    flip_y: bool = Field(False, description="Negate the position's y before rasterization.")
    remap_depth: bool = Field(False, description="Map the position's depth from -1..1 to 0..1.")
    pack: bool = Field(False, description="Write a program's modules only as its pack file.")
    apis: list[Api] = Field(["vulkan"], min_length=1, description="The graphics APIs to write shaders for.")
    vulkan: ClipSpace | None = Field(None, description="For Vulkan alone.")
    wgpu: ClipSpace | None = Field(None, description="For wgpu alone.")
    sdl3: ClipSpace | None = Field(None, description="For SDL3's GPU API alone.")
    opengl: OpenGl | None = Field(None, description="For OpenGL alone.")
    gles: Gles | None = Field(None, description="For OpenGL ES and WebGL alone.")
    metal: ClipSpace | None = Field(None, description="For Metal alone.")
    direct3d: ClipSpace | None = Field(None, description="For Direct3D alone.")
    spirv_cross: SpirvCross | None = Field(None, description="What writes GLSL, MSL and HLSL.")


class VertexBuffer(Table):
    name: Identifier | None = Field(None, description="The name of its struct.")
    inputs: list[str] = Field([], description="The vertex inputs that it holds, in order.")
    rate: Literal["vertex", "instance"] = Field("vertex", description="What each of its elements serves.")


class Bindings(Table):
    dynamic: list[str] = Field([], description="Buffers, by variable or block name, bound with a dynamic offset.")
    array_sizes: dict[str, Count] = Field({}, description="How many descriptors each runtime-sized array has.")
    flags: dict[str, list[Flag]] = Field({}, description="The flags of each bindless binding.")
    constants: list[Wildcards] = Field([], description="Macros and constants to give to the host, with `*`.")
    vertex_buffers: list[VertexBuffer] = Field([], description="The vertex bindings, numbered from 0.")
    vertex_formats: dict[str, Format] = Field({}, description="A vertex input's VkFormat, without VK_FORMAT_.")
    c_types: dict[str, Line] = Field({}, description="The C or C++ type to use for a shader type.")
    c_includes: list[Line] = Field([], description="Headers that declare those types.")


class Stage(Table):
    file: Path
    stage: StageName | None = Field(None, description="Needed if the file does not say.")
    entry: Line | None = Field(None, description="The entry point's name.")
    register_shifts: Shifts = Field({}, description="For this stage, in place of the program's.")
    defines: dict[Identifier, Define] = Field({}, description="Macros for this stage alone.")
    output: Path | None = Field(None, description="The module's name below spv/, with each axis in braces.")


def _path_or_table(value: object, handler: Callable[[object], object]) -> object:
    if isinstance(value, dict):
        return Stage.model_validate(value)
    return _either("a path, or a table with `file`, `stage` and `entry`").func(value, handler)  # type: ignore[call-arg,arg-type]


Values = Annotated[list[Value], Field(min_length=1)]
NamedValues = Annotated[
    dict[Annotated[str, _matching(r"\w*", "a word")], dict[Identifier, Define]], Field(min_length=1)
]


def _axis(value: object, handler: Callable[[object], object]) -> object:
    if isinstance(value, list | dict):
        return _adapter(isinstance(value, list)).validate_python(value, strict=True)
    if value != "ifdef":
        raise _refuse('expected a list of values, "ifdef", or a table of named values')
    return value


@functools.cache
def _adapter(listed: bool) -> TypeAdapter[Any]:
    return TypeAdapter(Values if listed else NamedValues)


class HitGroup(Table):
    name: Identifier
    closest_hit: Path | None = Field(None, description="One of the program's stages, by file or by entry point.")
    any_hit: Path | None = Field(None, description="Likewise.")
    intersection: Path | None = Field(None, description="Likewise. Without one, the group is for triangles.")


class Program(Compile):
    stages: list[Annotated[Path | Stage, WrapValidator(_path_or_table)]] = Field(
        min_length=1, description="The program's shaders."
    )
    partial: bool = Field(False, description="The engine pairs these stages with others.")
    variants: dict[Identifier, Annotated[Values | Literal["ifdef"] | NamedValues, WrapValidator(_axis)]] = Field(
        {}, description='Axes: a macro with its values, "ifdef", or named sets of macros. Every combination is built.'
    )
    exclude: list[dict[str, Value]] = Field([], description="Combinations to leave out.")
    hit_groups: list[HitGroup] = Field([], description="Which hit stages run together, in the table's order.")
    allow: list[Code] = Field([], description="Diagnostic codes to silence in this program.")
    bindings: Bindings | None = None


class Check(Table):
    allow: list[Code] = Field([], description="Diagnostic codes to silence, errors included.")
    limits: dict[Limit, Annotated[Integer, Field(ge=0)]] = Field({}, description="What your devices support.")


class Binding(Table):
    binding: Index
    name: Line
    kind: Kind
    count: Count = 1
    stages: list[StageName] = Field([], description="The stages that may use it; all if empty.")
    dynamic: bool = False


class Set(Table):
    set: Annotated[int, Field(ge=0, lt=256)]
    programs: list[str] = Field(["*"], description="Patterns for the programs that use this set.")
    bindings: list[Binding] = Field([], description="Its bindings, beside any that `from` declares.")
    header: Path | None = Field(None, alias="from", description="A shader header that declares its bindings.")
    defines: dict[Identifier, Define] = Field({}, description="Macros that the header needs.")


class Limits(Table):
    source_mib: Annotated[int, Field(ge=1, le=2000)] = Field(64, description="A shader's size with its includes.")
    include_depth: Annotated[int, Field(ge=1, le=10_000)] = Field(128, description="How deep includes may nest.")
    variants: Count = Field(65536, description="The variants of one program.")
    compile_seconds: Annotated[float, Field(gt=0, le=1e6)] = Field(300, description="The time for one compile.")


class Cache(Table):
    size_mib: Count = Field(2048, description="The size of the local cache.")
    shared: Path | None = Field(None, description="The team's cache: a folder, or an http or https URL.")
    upload: bool = Field(False, description="Also write to the team's cache.")
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = Field(5, description="The longest wait for it.")


class Cluster(Table):
    scheduler: Line | None = Field(None, description="The address of a Dask scheduler to compile on.")


class Config(Table):
    model_config = ConfigDict(title="shaderpipe.toml")

    include: list[Path] = Field([], description="Files with more [programs] and [sets].")
    project: Project | None = None
    compile: Compile | None = None
    profiles: dict[str, Compile] = Field({}, description="Overrides of [compile], chosen with --profile.")
    check: Check | None = None
    programs: dict[str, Program] = Field({}, description="Programs whose stages do not share a name.")
    sets: dict[str, Set] = Field({}, description="Descriptor sets that the engine owns.")
    bindings: Bindings | None = None
    limits: Limits | None = None
    cache: Cache | None = None
    cluster: Cluster | None = None


def check(document: Document, included: bool = False) -> list[Diagnostic]:
    strays = [key for key in document.data if key in Config.model_fields and key not in ("include", "programs", "sets")]
    if included and strays:
        message = "an included file has only `include`, [programs] and [sets]"
        return [document.diagnostic((strays[0],), message, f"write it under [{strays[0]}] in the main config")]
    undecoded = next(_undecoded(document.data, ()), None)
    if undecoded is not None:
        return [document.diagnostic(undecoded, "this text is not UTF-8", "save the file as UTF-8")]
    try:
        Config.model_validate(document.data)
    except ValidationError as error:
        return [_explain(document, details) for details in error.errors()[:20]]
    return []


def _undecoded(value: object, key: Key) -> Iterator[Key]:
    if isinstance(value, str) and not value.isascii() and re.search("[\udc80-\udcff]", value):
        yield key
    elif isinstance(value, dict | list) and len(key) < 16:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _undecoded(name, key)
            yield from _undecoded(item, (*key, name))


def _explain(document: Document, details: ErrorDetails) -> Diagnostic:
    key = tuple(part for part in details["loc"] if part != "[key]")
    context, given = details.get("ctx", {}), details["input"]
    word = given if isinstance(given, str) and "[key]" not in details["loc"] else None
    match details["type"]:
        case "extra_forbidden":
            return document.diagnostic(key, "unknown key", _suggest_key(key))
        case "missing":
            hint = 'list its shaders, as in stages = ["a.vert", "a.frag"]' if key[-1] == "stages" else None
            return document.diagnostic(key[:-1], f"`{key[-1]}` is missing", hint)
        case "ours":
            return document.diagnostic(key, context["message"], context["hint"], word)
        case "literal_error":
            choices = re.findall(r"'([^']*)'", context["expected"])
            hint = suggest(str(given), choices, "choices") if choices else f"write {context['expected']}"
            return document.diagnostic(key, f"`{given}` is not among the choices", hint, word)
        case "model_type" | "dict_type":
            named = key in (("programs",), ("sets",), ("profiles",))
            hint = f"give each a table of its own, as [{key[0]}.NAME]" if named else None
            return document.diagnostic(key, "expected a table", hint)
        case "list_type":
            return document.diagnostic(key, "expected a list", f'write ["{word}"]' if word else None)
        case "too_short":
            return document.diagnostic(key, f"this {'table' if isinstance(given, dict) else 'list'} cannot be empty")
        case "bool_type":
            return document.diagnostic(key, "expected true or false, without quotes")
    return document.diagnostic(key, details["msg"].replace("Input should be", "expected").replace("a valid ", "a "))


def _suggest_key(key: Key) -> str:
    table: type[Table] = Config
    for part in key[:-1]:
        if isinstance(part, str) and part in table.model_fields:
            table = next(_tables_in(table.model_fields[part].annotation), table)
    name = str(key[-1])
    if key == ("tool",):
        return "only pyproject.toml has `tool.shaderpipe.` before the names of its tables; take that out"
    keys = [field.alias or own for own, field in table.model_fields.items()]
    homes = [
        home
        for home, field in Config.model_fields.items()
        if any(name in other.model_fields for other in _tables_in(field.annotation))
    ]
    if not homes or difflib.get_close_matches(name, keys, 1, cutoff=0.8):
        return suggest(name, keys)
    return f"`{name}` belongs under [{homes[0]}{'.NAME' * (homes[0] in ('profiles', 'programs', 'sets'))}]"


def _tables_in(annotation: Any) -> Iterator[type[Table]]:
    if isinstance(annotation, type) and issubclass(annotation, Table):
        yield annotation
    for argument in get_args(annotation):
        yield from _tables_in(argument)
