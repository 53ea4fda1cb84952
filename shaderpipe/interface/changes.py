"""The difference between two layouts of a program, in words."""

from collections.abc import Iterator
from typing import Any


def layout_changes(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """What a running game would get wrong, given what the manifest said of a program and what it says now."""
    old_users, new_users = _users(before), _users(after)
    widened = [
        f"binding {name} is now used by the {stage} stage too"
        for name, stages in new_users.items()
        for stage in stages
        if name in old_users and stage not in old_users[name] and "all" not in (stage, *old_users[name])
    ]
    if before.get("layout_hash") == after.get("layout_hash"):
        return widened + list(_other_apis(before.get("apis", {}), after.get("apis", {})))
    changes = list(_differences(_program_facts(before), _program_facts(after)))
    old_layouts, new_layouts = before.get("layouts", []), after.get("layouts", [])
    pairs = {(0, 0): None} if old_layouts and new_layouts else {}
    if "variants" in before and "variants" in after and before["axes"] == after["axes"]:
        pairs = dict.fromkeys(zip(before["variants"]["layout"], after["variants"]["layout"], strict=True))
    for old, new in pairs:
        if old is not None and new is not None:
            changes += _differences(_facts(old_layouts[old]), _facts(new_layouts[new]))
    return list(dict.fromkeys(changes)) or ["the layout changed"]


def _other_apis(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    """Their slots can follow from what a body does, such as which sampler it uses with a texture."""
    for api in (each for each in after if each in before and before[each]["layout_hash"] != after[each]["layout_hash"]):
        old, new = ([slot for layout in each[api]["layouts"] for slot in layout["slots"]] for each in (before, after))
        names = dict.fromkeys(slot["name"] for slot in old + new if (slot in old) != (slot in new))
        yield f"under {api}, " + (
            f"the slots of {', '.join(names)} changed" if names else "it needs more or less of the device"
        )


def _users(manifest: dict[str, Any]) -> dict[str, list[str]]:
    layouts = manifest.get("layouts", ())
    return {each["names"][0]: each["stages"] for layout in layouts for each in layout.get("bindings", ())}


_Facts = dict[tuple[str, str], dict[str, str]]
"""From a thing and what holds it, to each of its properties."""


def _differences(old: _Facts, new: _Facts) -> Iterator[str]:
    holders = {name for name, _ in old.keys() & new.keys()}
    for thing in {**old, **new}:
        name, holder = thing
        if thing in old and thing in new:
            for aspect in {**old[thing], **new[thing]}:
                was, now = old[thing].get(aspect, "none"), new[thing].get(aspect, "none")
                if was != now:
                    yield (
                        f"{name} moved from {was} to {now}"
                        if aspect == "place"
                        else f"{name} changed {aspect} from {was} to {now}"
                    )
        elif not holder or holder in holders:
            place = new.get(thing, {}).get("place")
            yield f"{name} was removed" if thing in old else f"{name} was added" + (f" at {place}" if place else "")


def _program_facts(manifest: dict[str, Any]) -> _Facts:
    facts: _Facts = {(f"stage {label}", ""): {} for label in manifest.get("shaders", ())}
    for axis in manifest.get("axes", ()):
        facts[f"variant axis {axis['name']}", ""] = {"values": str(axis["values"])}
    if rays := manifest.get("ray_tracing"):
        facts["the ray payload", ""] = {"size": f"{rays['payload_size']} bytes"}
        facts["the hit attribute", ""] = {"size": f"{rays['attribute_size']} bytes"}
        for index, group in enumerate(rays["groups"]):
            facts[f"shader group {group['name']}", ""] = {"place": f"index {index}", **_words(group, "name")}
    layouts = manifest.get("variants", {}).get("layout", ())
    facts["the program", ""] = {"its number of excluded variants": str(sum(each is None for each in layouts))}
    return facts


def _facts(layout: dict[str, Any]) -> _Facts:
    facts: _Facts = {}
    for name, type in layout.get("types", {}).items():
        for member, offset, storage in type["members"]:
            facts[f"{name}.{member}", name] = {"place": f"offset {offset}", "type": storage}
        facts[name, ""] = {"size": f"{type['size']} bytes"}
    for binding in layout.get("bindings", ()):
        for name in binding["names"]:
            facts[f"binding {name}", ""] = {
                "place": f"set {binding['set']}, binding {binding['binding']}",
                **_words(binding, "names", "set", "binding"),
                "count": str(binding["count"] or "unbounded"),
            }
    for each in layout.get("push_ranges", ()):
        for stage in each["stages"]:
            span = f"bytes {each['offset']}..{each['offset'] + each['size']}"
            facts[f"the {stage} push-constant range", ""] = {"place": span}
    for part, noun in (("inputs", "vertex input"), ("outputs", "output")):
        for each in layout.get(part, ()):
            fact = {"place": f"location {each['location']}", **_words(each, "name", "location")}
            facts.setdefault((f"{noun} {each['name']}", ""), fact)
    for each in layout.get("constants", ()):
        facts[f"constant {each['name']}", ""] = _words(each, "name")
    for each in layout.get("values", ()):
        facts[each["name"], ""] = {"type": each["type"], "value": ", ".join(each["value"])}
    for each in layout.get("vertex_buffers", ()):
        facts[f"vertex buffer {each['binding']}", ""] = _words(each, "binding")
    for each in layout.get("workgroups", ()):
        facts[f"the {each['shader']} workgroup", ""] = _words(each, "shader")
    return facts


def _words(item: dict[str, Any], *skipped: str) -> dict[str, str]:
    return {
        key: f"({', '.join(map(str, value))})" if isinstance(value, list) else str(value)
        for key, value in item.items()
        if key not in skipped
    }
