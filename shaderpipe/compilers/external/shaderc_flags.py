"""The flags of glslc, as calls to libshaderc."""

import re
from collections.abc import Sequence

from shaderpipe.compilers.adapter import CannotRun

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
                raise CannotRun(f"{flag} needs a number as the next flag", f'as in ["{flag}", "10"]')
            calls.append(("set_binding_base", _SHADERC_UNIFORM_KINDS[match[1]], int(base)))
        else:
            setting = next((key for prefix, key in _SETTINGS.items() if flag.startswith(prefix)), None)
            hint = f"set `{setting}` under [compile]" if setting else "to pass any flag, run glslc as a command"
            raise CannotRun(f"{flag} cannot be passed to libshaderc", hint)
    return calls
