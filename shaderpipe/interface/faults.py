"""What can stand between a shader and its host."""

from typing import Literal, NamedTuple

from shaderpipe.reflect.types import Type


class Unusable(Exception):
    """No host type can describe this part of a shader."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


class BadSetting(Exception):
    """The value of `setting`, a key of `[bindings]`, does not fit the program."""

    def __init__(self, message: str, hint: str, setting: str) -> None:
        super().__init__(message)
        self.hint, self.setting = hint, setting


class BadGroup(Exception):
    """One of `hit_groups` does not fit the program."""

    def __init__(self, message: str, hint: str, line: int | None) -> None:
        super().__init__(message)
        self.hint, self.line = hint, line


class Gap(NamedTuple):
    """A declaration for which the bindings have no struct. All else is generated as usual."""

    message: str
    hint: str | None
    label: str
    """Of the shader that declares it."""
    name: str
    type: Type
    role: Literal["input", "global"] = "global"
