"""Runs a survey or a port in a worker. The passes that every API needs are here, and the rest in its module."""

from shaderpipe.apis.finish import sweep_inside
from shaderpipe.apis.passes.constants import freeze
from shaderpipe.apis.passes.resources import separate_blocks
from shaderpipe.apis.passes.varyings import rewire
from shaderpipe.apis.survey import survey
from shaderpipe.apis.table import APIS
from shaderpipe.compilers.adapter import CannotRun
from shaderpipe.compilers.cross import CrossError
from shaderpipe.compilers.job import Outcome, Part, PortJob, SurveyJob, failure
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import Op
from shaderpipe.spirv.module import Module
from shaderpipe.spirv.passes import entries
from shaderpipe.spirv.passes.downgrade import downgrade, split_copies
from shaderpipe.spirv.passes.interface import move_inputs
from shaderpipe.spirv.passes.position import fix_position
from shaderpipe.spirv.passes.strip import strip_non_semantic
from shaderpipe.spirv.stage import Stage


def execute(job: SurveyJob | PortJob) -> Outcome:
    title = APIS[job.api.name].title if isinstance(job, PortJob) else "other APIs"
    try:
        module = Module(job.part.spirv)
        files = module.texts(Op.String)
        editor = _reduced(module, job.part)
        return Outcome(_port(editor, job) if isinstance(job, PortJob) else survey(editor, files).encode())
    except CannotRun as error:
        return failure("api-unsupported", error.message, error.hint)
    except SpirvError as error:
        return failure("api-unsupported", f"this stage cannot be built for {title}, as {error}")
    except (LookupError, RecursionError):
        # The passes take a module for valid, and `allow` can let through one that is not.
        return failure(
            "api-unsupported", f"this stage cannot be built for {title}, as shaderpipe cannot follow its SPIR-V"
        )
    except CrossError as error:
        hint = "write that part in another way, or name a newer SPIRV-Cross as `library` under [compile.spirv_cross]"
        return failure("api-unsupported", f"SPIRV-Cross cannot write this stage for {title}: {error}", hint)


def _reduced(module: Module, part: Part) -> Editor:
    """With one entry point, and only what that reaches."""
    module.big_endian = False
    entries.isolate(module, part.stage, part.entry)
    entries.ungroup_decorations(module)
    strip_non_semantic(module)
    sweep_inside(Editor(module))
    editor = Editor(module)
    split_copies(editor)
    return editor


def _port(editor: Editor, job: PortJob) -> bytes:
    api, is_vulkans = APIS[job.api.name], (job.api.name, job.language) == ("sdl3", "spirv")
    move_inputs(editor, editor.entry, dict(job.part.moved_inputs))
    # SDL has no way to set a constant, and Metal would ask it for each.
    freeze(editor, job.workgroup_size, everything=job.api.name == "sdl3" and not is_vulkans)
    separate_blocks(editor)
    downgrade(editor)
    rewire(editor, job.inputs, job.outputs)
    if job.part.stage is Stage.VERTEX and (job.api.flip_y or job.api.remap_depth):
        fix_position(editor, editor.entry, job.api.flip_y, job.api.remap_depth, to_opengl=job.language == "glsl")
        editor.commit()
    return api.write(editor, job)
