"""What the generated bindings lack, and the host must therefore supply."""

from collections.abc import Iterator

from shaderpipe.stages.validate.finding import Finding, Subject
from shaderpipe.stages.validate.pipeline import Pipeline


def check(pipeline: Pipeline) -> Iterator[Finding]:
    if pipeline.layout is None:
        return
    labels = [shader.label for shader in pipeline.program.shaders]
    for gap in pipeline.layout.gaps:
        lacking = f"nothing for `{gap.name}`" if gap.name else "no struct for it"
        if gap.role == "input":
            lacking = "no vertex attributes"
        subject = Subject(labels.index(gap.label), (gap.name,) if gap.name else (), role=gap.role)
        yield Finding(
            "warning", "no-host-layout", f"{gap.message}, so the bindings have {lacking}", (subject,), gap.hint
        )
    for binding in pipeline.layout.bindings:
        uses = pipeline.bindings.get((binding.set, binding.binding), ()) if binding.length is None else ()
        if use := next((each for each in uses if each.descriptor.used), None):
            yield Finding(
                "warning",
                "unsized-array",
                f"{use} has no length, so the generated layout gives {use.place} no descriptors, "
                f"though {use.unit} uses it",
                (use.subject(),),
                "Give the most that you will bind, under `[bindings]`: "
                f'`array_sizes = {{ "{use.descriptor.name}" = 1024 }}`.',
            )
