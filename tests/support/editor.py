"""An editor as the language server's tests need one, on pytest-lsp's client."""

import asyncio
import time
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pygls import uris


class Editor:
    def __init__(self, client, project):
        self.client, self.project = client, project
        self.texts, self.versions = {}, {}
        self.published = []
        """The name, the version and the diagnostics of each notification."""
        self.refreshes = 0
        del client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published.append((self.name(params.uri), params.version, list(params.diagnostics)))

        @client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
        def refresh(params):
            self.refreshes += 1

    async def start(self, files, *opened, folder=".", kind="visual-studio-code"):
        """Write the files, and open some of them."""
        self.project.write(files)
        folders = [types.WorkspaceFolder(self.uri(folder), "game")] if folder else None
        capabilities = pytest_lsp.client_capabilities(kind)
        await self.client.initialize_session(types.InitializeParams(capabilities, workspace_folders=folders))
        for name in opened:
            self.open(name)

    async def quit(self):
        if self.client.capabilities is None:  # The test ended before it had started us.
            await self.start({})
        await asyncio.wait_for(self.client.shutdown_session(), 120)
        await self.client.stop()
        assert [each.message for each in self.client.log_messages] == []
        assert self.client._server.returncode == 0

    def uri(self, name):
        return (self.project.root / name).as_uri()

    def name(self, uri):
        return Path(uris.to_fs_path(uri)).relative_to(self.project.root).as_posix()

    def open(self, name, text=None):
        self.texts[name] = (self.project.root / name).read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[name] = self.versions.get(name, 0) + 1
        item = types.TextDocumentItem(self.uri(name), "glsl", self.versions[name], self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, old, new):
        assert old in self.texts[name]
        self.texts[name] = self.texts[name].replace(old, new)
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(self.texts[name])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, name):
        self.project.write({name: self.texts[name]})
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self._document(name)))

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._document(name)))

    async def until(self, condition):
        end = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < end, f"gave up waiting, with {self.published}"
            await asyncio.sleep(0.01)
        return value

    async def shows(self, name, *codes):
        """Wait until a file's newest text has diagnostics with these codes, and return them."""

        def newest():
            version, found = next((each[1:] for each in reversed(self.published) if each[0] == name), (0, None))
            is_current = found is not None and version == (self.versions[name] if name in self.texts else None)
            return is_current and [each.code for each in found] == list(codes) and [found]

        (found,) = await self.until(newest)
        # One report is a notification for each file. A reply comes after the last of them, so that the next look at
        # another file cannot take its earlier diagnostics for the new ones.
        nowhere = types.HoverParams(types.TextDocumentIdentifier("untitled:none"), types.Position(0, 0))
        await self.client.text_document_hover_async(nowhere)
        return found

    def marked(self, place, name=None):
        """The text in the range of a diagnostic or a location."""
        name, (start, end) = name or self.name(place.uri), (place.range.start, place.range.end)
        row = self._rows(name)[start.line].encode("utf-16-le")
        return row[2 * start.character : 2 * end.character].decode("utf-16-le")

    async def hover(self, name, text):
        """At the `@` in a piece of the file's text."""
        params = types.HoverParams(self._document(name), self._position(name, text))
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def definitions(self, name, text):
        """Each as a file, a line and what is marked there."""
        params = types.DefinitionParams(self._document(name), self._position(name, text))
        found = await self.client.text_document_definition_async(params)
        return [(self.name(each.uri), each.range.start.line + 1, self.marked(each)) for each in found or ()]

    async def inlays(self, name):
        """Each label, by the last two words before it."""
        whole = types.Range(types.Position(0, 0), types.Position(10_000, 0))
        found = await self.client.text_document_inlay_hint_async(types.InlayHintParams(self._document(name), whole))
        before = (self._rows(name)[each.position.line][: each.position.character] for each in found)
        return {" ".join(text.split()[-2:]): each.label for text, each in zip(before, found, strict=True)}

    def _rows(self, name):
        return (self.texts.get(name) or (self.project.root / name).read_text("utf-8-sig")).split("\n")

    def _document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def _position(self, name, text):
        before = self.texts[name][: self.texts[name].index(text.replace("@", "")) + text.index("@")]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)
