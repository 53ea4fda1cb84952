"""An editor's texts, laid over the files on disk."""

import os
from collections.abc import Iterable
from functools import cache

from xxhash import xxh3_128_hexdigest

from shaderpipe.files import disk
from shaderpipe.files.paths import folded, same_name
from shaderpipe.files.recorder import Files, Seen, TooLarge


class Unsaved:
    """The open documents, by the editor's paths. A project may know one by another, as through a link."""

    def __init__(self) -> None:
        self.texts: dict[str, bytes] = {}
        self.resolve()

    def resolve(self) -> None:
        """Forget where paths lead. Call it when a document has been opened or closed, or the disk may have changed."""
        self._real_folder = cache(os.path.realpath)
        self._documents: dict[str, str | None] = {}
        self._spellings: dict[str, set[str]] = {document: {document} for document in self.texts}
        self._open: dict[str, dict[str, str]] = {}
        self._new: dict[str, list[str]] = {}
        for document in self.texts:
            real = os.path.realpath(document)
            self._open.setdefault(folded(real), {})[real] = document
            if not os.path.lexists(real):
                self._new.setdefault(folded(os.path.dirname(real)), []).append(os.path.basename(real))

    def document_at(self, path: str) -> str | None:
        if path not in self._documents:
            folder, name = os.path.split(path)
            real = os.path.realpath(path) if os.path.islink(path) else os.path.join(self._real_folder(folder), name)
            alike = self._open.get(folded(real), {})
            found = self._documents[path] = next((alike[each] for each in alike if same_name(each, real)), None)
            if found:
                self._spellings[found].add(path)
        return self._documents[path]

    def spellings(self, document: str) -> set[str]:
        """The paths that have led to it since `resolve`."""
        return self._spellings.get(document, {document})

    def new_in(self, folder: str) -> list[str]:
        """The names of the documents that have never been saved."""
        return self._new.get(folded(self._real_folder(folder)), []) if self._new else []


class EditorFiles(Files):
    """No stamp vouches for a text, so it is looked at each time, and the file is read again once it is closed."""

    def __init__(self, seen: Seen, unsaved: Unsaved) -> None:
        super().__init__(seen)
        self._unsaved = unsaved

    def read(self, path: str, limit: int) -> bytes | None:
        if (document := self._unsaved.document_at(path)) is None:
            return super().read(path, limit)
        self.digest(path)
        if len(text := self._unsaved.texts[document]) > limit:
            raise TooLarge(path)
        return text

    def listing(self, folder: str) -> list[str]:
        if not self._has_new(folder):
            return super().listing(folder)
        names = sorted({*disk.list_folder(folder), *self._unsaved.new_in(folder)})
        self._note(folder, None, disk.digest_of_listing(names))
        return names

    def digest(self, path: str) -> str:
        if self._has_new(path):
            self.listing(path)
            return self.seen[path][1]
        if document := self._unsaved.document_at(path):
            return self._note(path, None, xxh3_128_hexdigest(self._unsaved.texts[document]))
        return super().digest(path)

    def look_again(self, paths: Iterable[str]) -> None:
        known = [path for path in paths if path in self.seen]
        for path in known:
            if self._has_new(path) or self._unsaved.document_at(path):
                self.seen[path] = None, self.seen[path][1]
        super().look_again(known)

    def _has_new(self, path: str) -> bool:
        return path.endswith("/") and bool(self._unsaved.new_in(path)) and os.access(path, os.R_OK)
