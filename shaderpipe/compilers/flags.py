"""What each compiler accepts in `flags`, and the placeholders of a command."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shaderpipe.config.settings import Compiler, Language

PLACEHOLDER = r"\{([a-z_]+)\}"
PLACEHOLDERS = (
    *("input", "output", "entry", "stage", "slang_stage", "dxc_stage", "target", "spirv_version"),
    *("define", "include_dir", "debug", "register_shifts"),
)

# Flags that choose what to compile, or that read or write files behind the cache's back.
_NOT_FOR_SLANG = (
    r"-(?:o|r|-|E|entry|stage|target|lang|depfile|reflection-json|file-system|spirv-core-grammar|pass-through"
    r"|output-preprocessor|(?:no|skip)-codegen|separate-debug-info|(?:dump|load|save|extract|repro)-.*"
    r"|.*-(?:path|output))"
)

# From a flag of glslc to the `shaderc_compile_options_` function that does the same, and its arguments.
_SHADERC_SWITCHES: dict[str, tuple[str, *tuple[int, ...]]] = {
    "-w": ("set_suppress_warnings",),
    "-Werror": ("set_warnings_as_errors",),
    "-O0": ("set_optimization_level", 0),
    "-fauto-bind-uniforms": ("set_auto_bind_uniforms", 1),
    "-fauto-map-locations": ("set_auto_map_locations", 1),
    "-fauto-combined-image-sampler": ("set_auto_combined_image_sampler", 1),
    "-fhlsl-offsets": ("set_hlsl_offsets", 1),
    "-finvert-y": ("set_invert_y", 1),
    "-fnan-clamp": ("set_nan_clamp", 1),
    "-fpreserve-bindings": ("set_preserve_bindings", 1),
}
_SHADERC_UNIFORM_KINDS = {"image": 0, "sampler": 1, "texture": 2, "ubo": 3, "cbuffer": 3, "ssbo": 4, "uav": 5}
_SHADERC_PROFILES = {"": 0, "core": 1, "compatibility": 2, "es": 3}
_SETTINGS = {"-I": "include_dirs", "-O": "optimize", "-g": "debug", "--target-env": "target"}

ShadercCall = tuple[str, *tuple[int | bytes, ...]]


class BadFlag(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint


def check(compiler: Compiler, language: Language) -> None:
    for flag in (*compiler.flags, *(each for each in compiler.command if each != "-I")):
        if flag.startswith("-I") and "{include_dir}" not in flag:
            raise BadFlag(
                f"{flag} would have the compiler read files that the cache does not watch",
                "list the folder in `include_dirs` under [compile]",
            )
    if compiler.kind == "shaderc":
        shaderc_calls(compiler.flags)
    elif compiler.kind == "command":
        _check_placeholders(compiler.command)
    elif language != "glsl":
        for flag in compiler.flags:
            if re.fullmatch(_NOT_FOR_SLANG, flag):
                raise BadFlag(f"{flag} cannot be passed to Slang", "shaderpipe chooses the inputs and the outputs")


def shaderc_calls(flags: Sequence[str]) -> list[ShadercCall]:
    """The calls to libshaderc that glslc would make for these flags."""
    calls: list[ShadercCall] = []
    rest = iter(flags)
    for flag in rest:
        if flag in _SHADERC_SWITCHES:
            calls.append(_SHADERC_SWITCHES[flag])
        elif match := re.fullmatch(r"-D(\w+)(?:=(.*))?", flag):
            calls.append(("add_macro_definition", match[1].encode(), (match[2] or "").encode()))
        elif match := re.fullmatch(r"-std=(\d{3})(core|compatibility|es|)", flag):
            calls.append(("set_forced_version_profile", int(match[1]), _SHADERC_PROFILES[match[2]]))
        elif match := re.fullmatch(r"--target-spv=spv1\.([0-6])", flag):
            calls.append(("set_target_spirv", 1 << 16 | int(match[1]) << 8))
        elif (match := re.fullmatch(r"-f(\w+)-binding-base", flag)) and match[1] in _SHADERC_UNIFORM_KINDS:
            if not re.fullmatch(r"[0-9]{1,9}", base := next(rest, "")):
                raise BadFlag(f"{flag} needs a number as the next flag", f'as in ["{flag}", "10"]')
            calls.append(("set_binding_base", _SHADERC_UNIFORM_KINDS[match[1]], int(base)))
        else:
            setting = next((key for prefix, key in _SETTINGS.items() if flag.startswith(prefix)), None)
            hint = f"set `{setting}` under [compile]" if setting else "to pass any flag, run glslc as a command"
            raise BadFlag(f"{flag} cannot be passed to libshaderc", hint)
    return calls


def _check_placeholders(command: Sequence[str]) -> None:
    used = {name for argument in command for name in re.findall(PLACEHOLDER, argument)}
    if unknown := sorted(used.difference(PLACEHOLDERS)):
        known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        raise BadFlag(f"the command has an unknown placeholder, {{{unknown[0]}}}", f"the placeholders are {known}")
    for name in ("input", "output"):
        if name not in used:
            raise BadFlag(f"the command has no {{{name}}}", 'as in ["glslc", "{input}", "-o", "{output}"]')
    if any("{register_shifts}" in argument and argument != "{register_shifts}" for argument in command):
        raise BadFlag("{register_shifts} stands for several arguments", "make it an argument of its own")
