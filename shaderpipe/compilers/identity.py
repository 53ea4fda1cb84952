"""Finds the compiler that the config chose, and the files whose content says which compiler it is."""

from __future__ import annotations

import os
import re
import sys

from shaderpipe.compilers.bundled import library_path
from shaderpipe.config.settings import Compiler, Language

_SHADERC_NAMES = (
    *("libshaderc_shared.so.1", "libshaderc_shared.so", "libshaderc.so.1"),
    *("libshaderc_shared.1.dylib", "libshaderc_shared.dylib", "libshaderc.1.dylib"),
    *("shaderc_shared.dll", "shaderc.dll"),
)
_COMPILER_LIBRARY = r"(?:lib)?(?:shaderc|glslang|SPIRV|slang|dxcompiler|dxil).*\.(?:so[.\d]*|dylib|dll)"
# A library that is larger than this does the work itself.
_THIN_BYTES = 2 << 20


class CompilerNotFound(Exception):
    """The compiler is not there, or cannot be run as the config asks."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint


def resolve(compiler: Compiler, language: Language, folder: str | None = None) -> Compiler:
    """The compiler with its library, its program and any file among its arguments made absolute.

    `folder` is the project's, where a script among the arguments is looked for.
    """
    if compiler == Compiler():
        return compiler
    from shaderpipe.compilers.flags import BadFlag, check

    table = f"[compile.{language}]"
    if compiler.kind == "shaderc" and language != "glsl":
        raise CompilerNotFound(f"{table}: libshaderc is only for GLSL", "use the bundled Slang, or run dxc or slangc")
    try:
        check(compiler, language)
    except BadFlag as bad:
        raise CompilerNotFound(f"{table}: {bad.message}", bad.hint) from None
    if compiler.kind == "command":
        program, *arguments = compiler.command
        return compiler._replace(command=(_program(program, table), *(_argument(each, folder) for each in arguments)))
    if compiler.library is not None and not os.path.isfile(compiler.library):
        raise CompilerNotFound(f"{table}: there is no library at {compiler.library}", "`library` must name the file")
    if compiler.kind == "shaderc" and compiler.library is None:
        return compiler._replace(library=_shaderc(table))
    return compiler


def files(compiler: Compiler, language: Language) -> list[str]:
    """For a resolved compiler: its program or library first, then its scripts and the libraries that it loads."""
    if compiler.kind == "bundled":
        if language in ("hlsl", "slang"):
            return [compiler.library or library_path("slang")]
        return [library_path("glslang")]
    named = [compiler.library] if compiler.library else [*compiler.command, *compiler.flags]
    found = [path for path in named if os.path.isabs(path) and os.path.isfile(path)]
    return list(dict.fromkeys([*found, *(library for path in found for library in _libraries_behind(path))]))


def _program(name: str, table: str) -> str:
    import shutil

    sdk = os.environ.get("VULKAN_SDK")
    if found := shutil.which(name) or (sdk and shutil.which(name, path=os.path.join(sdk, "bin"))):
        return os.path.abspath(found)
    if os.path.isabs(name):
        raise CompilerNotFound(f"{table}: there is no program to run at {name}")
    raise CompilerNotFound(f"{table}: {name} is neither on PATH nor in the Vulkan SDK", "install it, or give its path")


def _argument(argument: str, folder: str | None) -> str:
    """A command runs in a folder of its own. A bare word is left alone, even if some file has that name."""
    if folder is not None and re.search(r"[./\\]", argument) and os.path.isfile(path := os.path.join(folder, argument)):
        return os.path.abspath(path)
    return argument


def _shaderc(table: str) -> str:
    import shutil

    if sdk := os.environ.get("VULKAN_SDK"):
        folders, place = _folders_near(os.path.join(sdk, "bin")), f"the Vulkan SDK at {sdk}"
    elif glslc := shutil.which("glslc"):
        folders, place = _folders_near(os.path.dirname(os.path.realpath(glslc))), f"the folders near {glslc}"
    else:
        hint = "set VULKAN_SDK, or give the library's path as `library`"
        raise CompilerNotFound(f"{table}: libshaderc was not found: there is no Vulkan SDK, and no glslc on PATH", hint)
    for path in (os.path.join(folder, name) for folder in folders for name in _SHADERC_NAMES):
        if os.path.isfile(path):
            return os.path.abspath(path)
    raise CompilerNotFound(f"{table}: libshaderc is not in {place}", "give its path as `library`")


def _folders_near(folder: str) -> list[str]:
    """Where a program or library in this folder finds the libraries that came with it."""
    prefix = os.path.dirname(folder)
    # Debian keeps its libraries in a folder for each architecture.
    architecture = getattr(sys.implementation, "_multiarch", "")
    below = ("lib", "lib64", os.path.join("lib", architecture))
    return list(dict.fromkeys([folder, *(os.path.normpath(os.path.join(prefix, name)) for name in below)]))


def _libraries_behind(path: str) -> list[str]:
    """The compiler libraries nearby that a file names, and those that the thin ones among them name.

    Every format of executable holds the names of its libraries as text, including those that it loads by hand.
    """
    searched = os.environ.get("DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH", "")
    folders = [*filter(None, searched.split(os.pathsep)), *_folders_near(os.path.dirname(os.path.realpath(path)))]
    nearby = [
        (os.fsencode(name), os.path.abspath(os.path.join(folder, name)))
        for folder in filter(os.path.isdir, folders)
        for name in sorted(os.listdir(folder))
        if re.fullmatch(_COMPILER_LIBRARY, name, re.IGNORECASE)
    ]
    found = [path]
    for each in found:
        if nearby and (each is path or os.path.getsize(each) < _THIN_BYTES):
            with open(each, "rb") as file:
                content = file.read()
            found += [at for name, at in nearby if at not in found and name + b"\0" in content and os.path.isfile(at)]
    return found[1:]
