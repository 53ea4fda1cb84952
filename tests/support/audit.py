"""Holds all that the tests publish to Vulkan's own judges.

Each module must pass `spirv-val` for its program's target, and each generated pipeline layout must be created under the
validation layer with no message. A build is let off only what its own diagnostics, or its config, have owned up to.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from shaderpipe.codegen.marks import modules_in

# A folder with conda-forge's lavapipe and validation layer. Debian's lack mesh and ray stages.
VULKAN = os.environ.get("SHADERPIPE_TEST_VULKAN")
LINK_VULKAN = (f"-L{VULKAN}/lib", f"-Wl,-rpath,{VULKAN}/lib", "-lvulkan")
_FEATURES = ("--scalar-block-layout", "--allow-localsizeid")


class Audit:
    def __init__(self):
        self._seen = set()
        self._modules = {}
        self._faults = []
        self._said = ""
        self._harness = None

    @cached_property
    def validator(self):
        """One that is as new as the newest target."""
        program = shutil.which("spirv-val")
        known = program and subprocess.run([program, "--help"], capture_output=True, text=True).stdout
        return program if known and "vulkan1.4" in known else None

    @cached_property
    def _scratch(self):
        return Path(tempfile.mkdtemp(prefix="audit-"))

    def note(self, output, said, root):
        """Take in an output folder as it is now."""
        self._said += said
        for config in Path(root).glob("*.toml"):
            with suppress(OSError):
                self._said += config.read_text(encoding="utf-8", errors="replace")
        try:
            manifest = json.loads((output / "manifest.json").read_bytes())
            programs = [(each["identifier"], each["target"], each["layouts"]) for each in manifest["programs"].values()]
        except (OSError, ValueError, LookupError, TypeError):
            return  # Nothing was published, or the test has damaged it.
        for identifier, target, layouts in programs:
            with suppress(OSError):
                self._note_modules((output / f"packs/{identifier}.pack").read_bytes(), target, identifier)
                self._note_layouts(output / f"include/{manifest['name']}/{identifier}.h", layouts)

    def finish(self, folder):
        """Judge what was noted, and whatever else is below the test's folder. Returns the faults."""
        for parent, _, names in os.walk(folder):
            if "manifest.json" in names:
                self.note(Path(parent), "", folder)
        modules, self._modules = self._modules, {}
        for (code, target, flags), name in modules.items():
            done = subprocess.run(
                [self.validator, "--target-env", target, *flags, "-"], input=code, capture_output=True
            )
            if done.returncode:
                self._faults.append(f"{name} is invalid for {target}: {(done.stdout + done.stderr).decode()}")
        faults, self._faults, self._said = self._faults, [], ""
        return faults

    def close(self):
        if self._harness:
            self._harness.communicate()
        shutil.rmtree(self._scratch)

    def _note_modules(self, pack, target, name):
        flags = _FEATURES if "device-feature" in self._said else ()
        if self.validator and not re.search(r"allow.*invalid-spirv", self._said):
            for code in modules_in(pack):
                if self._is_new((hash(code), target, flags)):
                    self._modules[code, target, flags] = name

    def _note_layouts(self, header, layouts):
        shapes = [
            ([{**each, "names": 0, "blocks": 0} for each in layout.get("bindings", ())], layout.get("push_ranges"))
            for layout in layouts
        ]
        text = header.read_text(encoding="utf-8", errors="replace")
        names = re.findall(r"^SHADERPIPE_CONST shaderpipe_vk_layout (\w+)", text, re.MULTILINE)
        is_whole = text.endswith("*/\n") and all(
            (header.parent / f"shaderpipe-{part}.h").exists() for part in ("core", "vulkan")
        )
        # A header with the user's own types needs their headers too.
        if (
            VULKAN
            and is_whole
            and text.count("#include") < 5
            and "c_types" not in self._said
            and self._is_new(json.dumps(shapes))
        ):
            for message in self._create(header, names):
                if not (re.search(r"\bmax[A-Z]", message) and re.search("device-limit|max[A-Z]", self._said)):
                    self._faults.append(f"{header.name}: {message}")

    def _create(self, header, names):
        """What the validation layer says of these layouts."""
        library = self._scratch / f"{len(self._seen)}.so"
        source = f'#include <vulkan/vulkan.h>\n#include "{header.name}"\n'
        source += f"const shaderpipe_vk_layout *layouts[] = {{&{', &'.join(names)}, 0}};\n"
        source += "VkDescriptorSetLayoutCreateInfo set_info(const shaderpipe_vk_layout *layout, uint32_t set)"
        source += "{ return shaderpipe_vk_set_info(layout, set); }\n"
        self._compile(["-shared", "-fPIC", "-I", header.parent, "-xc", "-", "-o", library], source)
        self._harness = self._harness or self._start(header.parent)
        print(library, file=self._harness.stdin, flush=True)
        return list(iter(lambda: self._harness.stdout.readline().rstrip("\n") or _fail("the harness died"), "done"))

    def _start(self, runtime):
        program, source = self._scratch / "layouts", Path(__file__).with_name("layouts.c")
        self._compile(["-I", runtime, source, "-o", program, *LINK_VULKAN])
        return subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=on_lavapipe())

    def _compile(self, arguments, source=None):
        subprocess.run(
            ["gcc", f"-I{VULKAN}/include", *arguments], input=source, text=True, check=True, env=_ENVIRONMENT
        )

    def _is_new(self, key):
        known = key in self._seen
        self._seen.add(key)
        return not known


def on_lavapipe():
    """The environment for a program that includes device.h."""
    drivers = os.pathsep.join(map(str, Path(VULKAN).glob("share/vulkan/icd.d/lvp*.json")))
    places = {"VK_DRIVER_FILES": drivers, "VK_LAYER_PATH": f"{VULKAN}/share/vulkan/explicit_layer.d"}
    return {**_ENVIRONMENT, **places, "LD_LIBRARY_PATH": f"{VULKAN}/lib"}


def _fail(reason):
    raise AssertionError(reason)


# As it was before any test changed it.
_ENVIRONMENT = dict(os.environ)
AUDIT = Audit()
AUDIT.validator  # noqa: B018
