"""What the flags of glslc, glslangValidator, dxc, slangc and spirv-opt say, in the words of a config."""

import re
from collections.abc import Iterator
from typing import Any

from shaderpipe.spirv.stage import SPIRV_VERSION, STAGE_BY_GLSLC_NAME, STAGE_BY_PROFILE, Stage

TOOLS = {"glslc": "glslc", "glslangvalidator": "glslang", "glslang": "glslang", "dxc": "dxc", "slangc": "slangc"}

# The flags that have a value, after a space or an `=`, and what it is. A flag of one letter needs neither.
_VALUES = {
    "glslc": {"-o": "output", "-fshader-stage": "stage", "--target-env": "target", "-x": "language"},
    "glslang": {"-o": "output", "-S": "stage", "--target-env": "target", "-e": "entry", "--define-macro": "define"},
    "dxc": {"-Fo": "output", "-T": "profile", "-E": "entry", "-fspv-target-env": "target", "-HV": "version"},
    "slangc": {"-o": "output", "-stage": "stage", "-entry": "entry", "-lang": "language", "-target": "format"},
}
_VALUES["glslc"] |= {"-MF": "idle", "-MT": "idle", "-fentry-point": "entry"}
_VALUES["glslang"] |= {"--depfile": "idle", "--vn": "lost", "--variable-name": "lost", "--sep": "lost"}
_VALUES["dxc"] |= {"-MF": "idle", **dict.fromkeys(("-Fh", "-Fd", "-Fc", "-Fe", "-Vn", "-fspv-extension"), "lost")}
_VALUES["slangc"] |= {"-depfile": "idle", "-profile": "spirv", "-reflection-json": "lost"}
_VALUES["slangc"] |= dict.fromkeys(("-capability", "-warnings-disable", "-warnings-as-errors", "-fp-mode"), "passed")

_OPTIMIZE = {"-O0": "none", "-Od": "none", "-Os": "size", **dict.fromkeys(("-O", "-O1", "-O2", "-O3"), "performance")}
_DEBUG = ("-g", "-g1", "-g2", "-Zi", "-gVS")
# These change nothing in the module, or say what we do anyway.
_IDLE = r"-c|-MD|-M|-V(?:100)?|--quiet|-t|-spirv|-nologo|-fvk-use-entrypoint-name|-emit-spirv-directly|-g0"
_OF_HLSL = r"-Zp[rc]|-enable-16bit-types|-fvk-use-(?:dx|gl|scalar)-layout|-fspv-use-unknown-image-format"
_PASSED = {"glslc": r"-w|-Werror", "glslang": "-w", "dxc": _OF_HLSL}
_PASSED["slangc"] = r"-matrix-layout-.*|-fvk-(?:use-\w+-layout|invert-y)|-force-glsl-scalar-layout|-allow-glsl"
_OF_SHADERC = r"-std=.*|--target-spv=.*|-f(?:auto-[\w-]+|hlsl-offsets|invert-y|nan-clamp|preserve-bindings)"


class Command:
    """One compiler's arguments. Paths are as they were written."""

    def __init__(self, tool: str, arguments: list[str]) -> None:
        self.tool = tool
        self.inputs: list[str] = []
        self.include_dirs: list[str] = []
        self.defines: dict[str, str] = {}
        self.values: dict[str, str] = {}
        self.lost: list[str] = []
        self.stage: Stage | None = None
        self._passed: list[str] = []
        self._shaderc = False
        self._shifts: dict[str, int] = {}
        modern = tool == "slangc"
        self._options: dict[str, Any] = {"target": "vulkan1.2" if modern else "vulkan1.0", "debug": False}
        self._options["optimize"] = "performance" if tool in ("dxc", "slangc") else "none"
        self.is_spirv = tool == "glslc" or not {"-spirv", "/spirv", "-V", "-V100"}.isdisjoint(arguments)
        words = iter(arguments)
        for word in words:
            # DXC takes `/T` for `-T`, and a POSIX path starts so too.
            slashed = tool == "dxc" and re.fullmatch(r"/(?:[DI].*=.*|[A-Za-z]\w*)", word)
            self._read("-" + word[1:] if slashed else word, words)

    def options(self, language: str) -> dict[str, Any]:
        found = {**self._options, "register_shifts": self._shifts, f"{language}.flags": self._passed}
        return found | ({"glsl.compiler": "shaderc" if self._shaderc else "bundled"} if language == "glsl" else {})

    def _read(self, word: str, rest: Iterator[str]) -> None:
        if word[:1] != "-":
            self.inputs.append(word)
        elif word == "-D" and self.tool == "glslang":
            self.values["language"] = "hlsl"
        elif word in _OPTIMIZE:
            self._options["optimize"] = _OPTIMIZE[word]
        elif word in _DEBUG:
            self._options["debug"] = True
        elif re.fullmatch(_PASSED[self.tool], word):
            self._passed.append(word)
        elif self.tool == "glslc" and re.fullmatch(_OF_SHADERC, word):
            self._passed.append(word)
            self._shaderc = True
        elif shift := re.fullmatch(r"-fvk-([btsu])-shift", word):
            self._shift(shift[1], next(rest, ""), next(rest, ""))
        elif not re.fullmatch(_IDLE, word):
            self._read_valued(word, rest)

    def _read_valued(self, word: str, rest: Iterator[str]) -> None:
        for flag, kind in ({"-D": "define", "-I": "include"} | _VALUES[self.tool]).items():
            joined = (len(flag) == 2 and (flag in ("-D", "-I") or self.tool != "slangc")) or flag == "-Fo"
            if word == flag or word.startswith(flag if joined else flag + "="):
                value = next(rest, "") if word == flag else word[len(flag) :].removeprefix("=")
                if not self._take(kind, flag, value):
                    self.lost.append(f"{flag} {value}")
                return
        self.lost.append(word)

    def _take(self, kind: str, flag: str, value: str) -> bool:
        match kind:
            case "define":
                name, equals, text = value.partition("=")
                self.defines[name] = text if equals or self.tool != "dxc" else "1"
            case "include":
                self.include_dirs.append(value)
            case "stage":
                self.stage = STAGE_BY_GLSLC_NAME.get(value)
                return self.stage is not None
            case "profile":
                self.stage = STAGE_BY_PROFILE.get(value.partition("_")[0])
            case "target" if (target := value.replace("vulkan1.1spirv1.4", "vulkan1.2")) in (*SPIRV_VERSION, "vulkan"):
                self._options["target"] = target if target in SPIRV_VERSION else "vulkan1.0"
                self.is_spirv |= self.tool == "glslang"
            case "spirv" if version := re.fullmatch(r"spirv_1_(\d)", value):
                fitting = (target for target, newest in SPIRV_VERSION.items() if newest[1] >= int(version[1]))
                self._options["target"] = next(fitting, "vulkan1.3")
            case "format":
                self.is_spirv = value == "spirv"
            case "passed":
                self._passed += flag, value
            case "output" | "entry" | "language" if kind not in self.values:
                self.values[kind] = value
            case _:
                return kind == "idle" or (kind, value) == ("version", "2021")
        return True

    def _shift(self, kind: str, amount: str, space: str) -> None:
        """Ours shift every space alike."""
        if not amount.isdigit() or self._shifts.setdefault(kind, int(amount)) != int(amount):
            self.lost.append(f"-fvk-{kind}-shift {amount} {space}")
        elif space != "all" and int(amount):
            self.lost.append(f"-fvk-{kind}-shift {amount} for only some spaces; the config shifts every space")


def optimisation(arguments: list[str]) -> tuple[str, str, str, list[str]]:
    """The input, the output and the level of a run of spirv-opt, and the flags that say more."""
    words = iter(arguments)
    given, output, level, lost = "", "", "none", []
    for word in words:
        if word == "-o":
            output = next(words, "")
        elif word in ("-O", "-Os"):
            level = _OPTIMIZE[word]
        elif word[:1] != "-":
            given = word
        elif word != "--strip-debug" and not word.startswith("--target-env"):
            lost.append(word)
    return given, output, level, lost
