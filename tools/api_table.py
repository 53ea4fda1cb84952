"""Prints the table in docs/api-limits.md of what each API has. A test keeps the two the same."""

from shaderpipe.apis.features import FEATURES
from shaderpipe.apis.table import APIS
from shaderpipe.config.settings import ApiOptions

_VERSIONS = {"opengl": (330, 400, 420, 430, 450, 460), "gles": (300, 310, 320)}


def _cell(api: str, feature: str) -> str:
    having = (each for each in _VERSIONS.get(api, (0,)) if feature in APIS[api].has(ApiOptions(api, version=each)))
    return next((str(each or "yes") for each in having), "")


def table() -> str:
    rows = [["", *(f"`{api}`" for api in APIS)], ["---"] * (1 + len(APIS))]
    for feature, (what, _) in FEATURES.items():
        rows.append([what[0].upper() + what[1:], *(_cell(api, feature) for api in APIS)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    print(table(), end="")
