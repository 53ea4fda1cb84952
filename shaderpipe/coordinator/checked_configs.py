"""Remembers each config that has passed its checks, by its text, for all the checkouts on this machine."""

from collections.abc import Callable
from typing import Any

from shaderpipe.config.document import Document
from shaderpipe.files import disk


class CheckedConfigs:
    def __init__(self, tool: str, last: Document | None, missed: Callable[[], None]) -> None:
        """`tool` identifies the shaderpipe that checks. `missed` is called before a check."""
        self._tool, self._last, self._missed = tool, last, missed

    def recall(self, blank: Document, included: bool) -> Document | None:
        for each in self._last.every() if self._last else ():
            if each[:3] == blank[:3]:
                return each
        stored: Any = disk.load_record(self._path(blank, included))
        if stored is None:
            self._missed()
            return None
        return blank._replace(data=stored[0], lines=stored[1])

    def remember(self, document: Document, included: bool) -> None:
        disk.save_record(self._path(document, included), (document.data, document.lines))

    def _path(self, document: Document, included: bool) -> str:
        return disk.record_path("config", self._tool, document.name, document.text, included)
