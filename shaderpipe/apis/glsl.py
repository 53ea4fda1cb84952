"""What OpenGL and OpenGL ES share: one set of slots for a program, found by name, and GLSL from SPIRV-Cross."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shaderpipe.apis import finish, packing
from shaderpipe.apis.api import Api
from shaderpipe.apis.needs import Needs, Resource, numbered
from shaderpipe.apis.passes import arithmetic, builtins, resources
from shaderpipe.compilers import cross
from shaderpipe.compilers.job import PortJob
from shaderpipe.config.settings import ApiOptions
from shaderpipe.interface.descriptors import EXTENSION_BY_BIT
from shaderpipe.interface.ports import PUSH, BindingMap, Slot
from shaderpipe.reflect.types import Struct
from shaderpipe.spirv import SpirvError
from shaderpipe.spirv.editor import Editor
from shaderpipe.spirv.grammar import BuiltIn, Decoration

_BASE_INSTANCE, _420PACK, _VERSION, _ES, _HIGH_FLOAT = (cross.GLSL | number for number in (5, 7, 8, 9, 11))
# The keywords and functions of any version, which HLSL may use as names; and the names that we give.
_RESERVED = re.compile(
    r"""(?x) (?:gl_|GL_|spv|SPIRV_|webgl_|\d).* | (?:varying|target|input)\d* | main | [bdfhiu]?vec\d | d?mat\d(?:x\d)?
    | [iu]?(?:sampler|image|texture)(?:\dD|Cube|Buffer|Shadow).* | (?:atomic|bitfield|dFd|interpolateAt|texelFetch).*
    | (?:(?:un)?pack|image|texture|memoryBarrier)(?:[A-Z].*)? | (?:floatBitsTo|u?intBitsTo|noise\d|fwidth).*
    | a?(?:sin|cos|tan)h? | while|writeonly
    | active|asm|attribute|bool|break|buffer|case|cast|centroid|class|coherent|common|const|continue|default|discard|do
    | double|else|enum|extern|external|false|filter|fixed|flat|float|for|goto|half|highp|if|in|inline|inout|int
    | interface|invariant|layout|long|lowp|mediump|namespace|noinline|noperspective|out|output|packed|partition|patch
    | precise|precision|public|readonly|resource|restrict|return|sample|sampler|shared|short|sizeof|smooth|static|struct
    | subroutine|superp|switch|template|this|true|typedef|uint|uniform|union|unsigned|using|void|volatile
    | abs|all|any|barrier|bitCount|ceil|clamp|cross|degrees|determinant|distance|dot|equal|exp2?|faceforward|find[LM]SB
    | floor|fma|fract|frexp|(?:greater|less)Than(?:Equal)?|groupMemoryBarrier|[iu]mulExtended|inverse|inversesqrt|isinf
    | isnan|ldexp|length|log2?|matrixCompMult|max|min|mix|modf?|noise|normalize|not|notEqual|outerProduct|pow|radians
    | reflect|refract|round|roundEven|sign|smoothstep|sqrt|step|transpose|trunc|uaddCarry|usubBorrow"""
)


class Dialect(NamedTuple):
    title: str
    key: str
    """Its table under [compile]."""
    automatic: tuple[int, ...]
    """The versions to choose from, if the config names none."""
    since: Mapping[int, str]
    """The features that each version adds."""
    limits: Mapping[str, int]
    """How many slots of each kind every implementation has."""
    image_formats: Sequence[str] | None = None
    """Those of storage images, if it lacks some."""

    def api(self) -> Api:
        return Api(self.title, self._has, self._bind, lambda apis: ["glsl"], self._write, self._advice)

    def _version_of(self, feature: str) -> int | None:
        return next((version for version, added in self.since.items() if feature in added.split()), None)

    def _has(self, options: ApiOptions) -> list[str]:
        newest = options.version or self.automatic[-1]
        return [each for version, added in self.since.items() if version <= newest for each in added.split()]

    def _advice(self, feature: str) -> str | None:
        version = self._version_of(feature)
        return f"set `version = {version}` under [compile.{self.key}]" if version else None

    def _bind(self, needs: Needs) -> BindingMap:
        least = max((self._version_of(each) or 0 for each in needs.features), default=0)
        version = needs.api.version or next(each for each in self.automatic if each >= least)
        has = self._has(needs.api._replace(version=version))
        declared = [each for each in needs.resources if each.declared and each.features.issubset(has)]
        symbols: set[str] = set()
        attributes = tuple((each.location, _symbol(each.name, symbols)) for each in needs.layout.attributes)
        slots: list[Slot] = []
        for kind, limit in self.limits.items():
            own = needs.within([each for each in declared if each.kind == kind], limit, f"{kind.replace('_', ' ')}s")
            rows = [(each, slot) for each in own for slot in self._slots(needs, each)]
            for (resource, _), slot in zip(rows, numbered(slot for _, slot in rows), strict=True):
                slots += _named(resource, slot, symbols)
        return BindingMap(tuple(slots), version, attributes=attributes)

    def _slots(self, needs: Needs, resource: Resource) -> Iterator[Slot]:
        slot, image = resource.slot(), resource.image
        if resource.kind == "storage_texture" and image:
            reads, writes = "read" in resource.how, "write" in resource.how
            if (
                self.image_formats
                and image.format
                and slot.access == "read_write"
                and image.format not in ("r32f", "r32i", "r32ui")
            ):
                slot = slot._replace(access="read" if reads else "write")
                if reads and writes:
                    what = f"`{resource.name}`, an image that is both read and written, with the format {image.format},"
                    return needs.refuse(resource, what, "use r32f, r32i or r32ui; or read one image and write another")
            if image.format not in self.image_formats if self.image_formats else reads and not image.format:
                what = f"`{resource.name}`, a storage image with {image.format or 'no'} format,"
                return needs.refuse(resource, what, "declare it as rgba8, rgba16f, r32f or rgba32f")
            slot = slot if image.format else slot._replace(access="write")
        if resource.kind != "texture":
            return (yield slot)
        for sampler, _ in needs.pairs(resource):
            separate = sampler and sampler.name != resource.name
            if sampler and separate and sampler.length != 1:
                needs.refuse(sampler, f"`{sampler.name}`, an array of samplers,", "use `sampler2D`, or one sampler")
            name, place = sampler.name if sampler and separate else "", sampler.place if sampler else None
            yield slot._replace(kind="sampled_texture", sampler=name, sampler_place=place)
        return None

    def _write(self, editor: Editor, job: PortJob) -> bytes:
        es, found = self.key == "gles", resources.variables(editor, job)
        resources.declare_blocks(editor, found, _can_declare)
        builtins.zero(editor, *([BuiltIn.BaseInstance] if job.map.version < 460 else []))
        builtins.drop_depth_hints(editor)
        builtins.drop_nonuniform(editor)
        arithmetic.expand_fma(editor)
        named, pairable = [], {}
        for id, place, slot, sampler in found:
            editor.bind(id, 0, slot.number if slot else 0)
            if slot and (slot.kind != "sampled_texture" or sampler):
                named.append((editor.type_of(id).operands[0] if slot.kind.endswith("buffer") else id, slot))
                editor.name(named[-1][0], slot.symbol)
            else:
                pairable[id] = place
        spirv = finish.for_text(editor, job, [id for id, _ in named])
        options = {
            _VERSION: job.map.version,
            _ES: es,
            _420PACK: 0,
            _HIGH_FLOAT: 1,
            _BASE_INSTANCE: job.map.version >= 460,
        }
        pairs = {(each.place, each.sampler_place): each for each in resources.slots_of(job)}
        with cross.translating(job.compiler, spirv, "glsl", options) as translator:
            for id, texture, state in translator.combine_samplers():
                if not (pair := pairs.get((pairable.get(texture, PUSH), pairable.get(state)))):
                    raise SpirvError("it pairs a texture and a sampler in a way that shaderpipe cannot follow")
                named.append((id, pair))
                translator.name(id, pair.symbol)
                translator.decorate(id, Decoration.Binding, pair.number)
            text = translator.text()
        # It turns to an extension where the version falls short, and renames what it takes for a keyword.
        if extension := re.search(r"(?m)^#extension (\w+) : require", re.sub(r"(?s)#if.*?#endif", "", text)):
            raise SpirvError(
                f"GLSL {job.map.version} needs {extension[1]} for it; raise `version` under [compile.{self.key}]"
            )
        for symbol in (*(slot.symbol for _, slot in named), *(each.symbol for each in job.inputs)):
            if not re.search(rf"\b{symbol}\b", text):
                raise SpirvError(f"`{symbol}` is reserved in GLSL; rename it")
        first, _, rest = text.partition("\n")
        return f"{first}\n{finish.NOTICE}\n{rest}".encode()


def _symbol(name: str, taken: set[str]) -> str:
    """The author's name, if GLSL allows it and it is free."""
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", name)) or "unnamed"
    symbol = stem = f"my_{stem}" if _RESERVED.fullmatch(stem) else stem
    for number in range(1, len(taken) + 2):
        if symbol not in taken:
            break
        symbol = f"{stem}_{number}"
    taken.add(symbol)
    return symbol


def _named(resource: Resource, slot: Slot, taken: set[str]) -> Iterator[Slot]:
    """A row for each stage that declares it. Under one name, OpenGL would want their declarations to be the same."""
    name = (resource.site.alias if slot.kind.endswith("buffer") else "") or slot.name
    name += f"_{slot.sampler}" * bool(slot.sampler)
    bits = [bit for bit in EXTENSION_BY_BIT if resource.declared & bit]
    for bit in bits:
        yield slot._replace(stages=bit, symbol=_symbol(f"{name}_{EXTENSION_BY_BIT[bit]}" if bits[1:] else name, taken))


def _can_declare(block: Struct, uniform: bool) -> bool:
    """SPIRV-Cross loads row-major matrices through helpers for a driver's fault, and forgets those for arrays."""
    standard = packing.is_standard(block, True) or (not uniform and packing.is_standard(block, False))
    return standard and not any(each.row_major for each in packing.matrices(block))
