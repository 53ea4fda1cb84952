"""The worker's half of linking: our passes, then the bundled linker, optimiser and validator."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from shaderpipe.compilers.glslang import library as glslang
from shaderpipe.compilers.job import LinkJob, Outcome, Part, failure, not_optimized
from shaderpipe.compilers.validator import validate
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.builder import Builder, relist_interfaces
from shaderpipe.spirv.grammar import LinkageType, StorageClass
from shaderpipe.spirv.head import may_have_lines
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.passes import entries, lines, linkage
from shaderpipe.spirv.passes.interface import make_per_primitive, make_private, move_inputs
from shaderpipe.spirv.passes.position import fix_position
from shaderpipe.spirv.passes.strip import strip, strip_source_level
from shaderpipe.spirv.stage import Stage


def link(job: LinkJob) -> Outcome:
    try:
        modules = [_rewrite(part, alone=len(job.parts) == 1) for part in job.parts]
        if {Stage.TASK, Stage.MESH} <= {part.stage for part in job.parts}:
            for module in modules:
                entries.localize_workgroup_size(module)
        module = _join(modules) if len(modules) > 1 else modules[0]
        if job.optimize != "none" and not job.debug:
            strip(module)
        spirv = module.write()
    except (SpirvError, glslang.ToolError) as error:
        return _failure(job, str(error))
    warnings: tuple[Diagnostic, ...] = ()
    if job.optimize != "none":
        try:
            return Outcome(_optimized(spirv, job))
        except glslang.ToolError as error:
            warnings = (not_optimized(str(error)),)
    # A stage that the validator rejected is here because that was allowed, and the result can fare no better.
    if (reason := _fault(spirv, job)) and not any(_fault(part.spirv, job) for part in job.parts):
        return _failure(job, f"the SPIR-V validator rejects the result: {reason}")
    return Outcome(spirv, warnings)


def _optimized(spirv: bytes, job: LinkJob) -> bytes:
    """The optimiser can refuse a valid module, or make it invalid, as by folding a constant into 16-bit storage."""
    result = glslang.optimize(spirv, job.target)
    if reason := _fault(result, job):
        raise glslang.ToolError(f"its result is invalid: {reason}")
    return result


def fold(spirv: bytes, target: str) -> Outcome:
    try:
        return Outcome(glslang.optimize(spirv, target))
    except glslang.ToolError as error:
        return failure("compile-error", f"the optimiser fails on it: {error}")


def _fault(spirv: bytes, job: LinkJob) -> str | None:
    return validate(spirv, job.target, job.validator)


def link_libraries(spirv: bytes, libraries: tuple[tuple[str, bytes], ...]) -> Outcome:
    """Join a module with the libraries that it imports from, directly or through each other."""
    try:
        stage = Module(spirv)
        linkage.declare_imports(stage)
        if "Linkage" not in stage.capabilities():
            return Outcome(spirv)
        exporters: dict[str, list[tuple[str, Module]]] = {}
        for owner, module in [("the shader", stage), *(_library(*library) for library in dict(libraries).items())]:
            for symbol in linkage.symbols(module, LinkageType.Export):
                exporters.setdefault(symbol, []).append((owner, module))

        needed, errors = [("the shader", stage)], []
        for owner, module in needed:
            for symbol in linkage.symbols(module, LinkageType.Import):
                found = exporters.get(symbol, [])
                if len(found) != 1:
                    errors.append(_unresolved(owner, symbol, [name for name, _ in found], exporters.keys()))
                elif found[0] not in needed:
                    needed.append(found[0])
        if errors:
            return Outcome(None, tuple(errors))
        return Outcome(_join([module for _, module in needed]).write())
    except (SpirvError, glslang.ToolError) as error:
        return failure("cannot-link", f"cannot link the shader's libraries: {error}")


def _rewrite(part: Part, alone: bool) -> Module:
    untouched = alone and part == Part(part.spirv, part.stage, part.entry)
    module = Module(part.spirv, head_only=untouched and not may_have_lines(part.spirv))
    entry = entries.isolate(module, part.stage, part.entry)
    if part.workgroup_as_builtin:
        entries.workgroup_as_builtin(module, entry)
    rewired = part.moved_inputs or part.per_primitive_inputs or part.pruned_inputs or part.pruned_outputs
    if rewired or part.flip_y or part.remap_depth:
        entries.ungroup_decorations(module)
        builder = Builder(module)
        move_inputs(builder, entry, dict(part.moved_inputs))
        make_private(builder, entry, StorageClass.Input, part.pruned_inputs)
        make_private(builder, entry, StorageClass.Output, part.pruned_outputs)
        make_per_primitive(builder, entry, part.per_primitive_inputs)
        if part.flip_y or part.remap_depth:
            fix_position(builder, entry, part.flip_y, part.remap_depth)
        relist_interfaces(module)
    return module


def _join(modules: Sequence[Module]) -> Module:
    entries.share_addressing(modules)
    newest = max(module.version for module in modules)
    for module in modules:
        module.version, module.big_endian = newest, False
        # The linker garbles its lines and scopes.
        strip_source_level(module)
    places = lines.set_aside(modules)
    joined = Module(glslang.link([module.write() for module in modules]))
    lines.restore(joined, places)
    # Reflection tells the language by the generator when `OpSource` does not say.
    joined.generator = modules[0].generator
    # The linker neither adds a library's globals to an entry point, nor minds that the version may have risen.
    relist_interfaces(joined)
    return joined


def _library(name: str, spirv: bytes) -> tuple[str, Module]:
    try:
        module = Module(spirv)
    except SpirvError as error:
        raise SpirvError(f"{name}: {error}") from None
    entries.keep_entries(module, [])
    return name, module


def _unresolved(owner: str, symbol: str, exporters: list[str], exported: Collection[str]) -> Diagnostic:
    if exporters:
        message = f"{owner} imports '{symbol}', which {' and '.join(exporters)} each export"
        return Diagnostic("error", "cannot-link", message, hint="keep only one of them in `libraries`")
    hint = "add the module that exports it to `libraries` under [compile]"
    for similar in get_close_matches(symbol, exported, 1):
        hint = f"the nearest export is '{similar}'; if that is another function, {hint}"
    return Diagnostic("error", "unresolved-import", f"{owner} imports '{symbol}', which no library exports", hint=hint)


def _failure(job: LinkJob, reason: str) -> Outcome:
    if len(job.parts) > 1:
        return failure("cannot-link", f"cannot merge the stages: {reason}", "set `merge = false` for this program")
    return failure("cannot-link", f"cannot link the shader: {reason}")
