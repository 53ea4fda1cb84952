"""Speaks the Language Server Protocol: passes texts and questions to the checker, and its reports to the editor."""

import asyncio
import os
import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from shaderpipe import __version__
from shaderpipe.config.settings import Request
from shaderpipe.diagnostics import Diagnostic, Related, marked_text
from shaderpipe.files.disk import absolute
from shaderpipe.lsp.answers import Answers, Cursor
from shaderpipe.lsp.checker import Checker, Report
from shaderpipe.lsp.session import Overtaken, Session

T = TypeVar("T")


class Server:
    def __init__(self, request: Request) -> None:
        # Whole texts, as pygls would count a form feed as a line's end when it applies a change.
        self._lsp = lsp = LanguageServer("shaderpipe", __version__, types.TextDocumentSyncKind.Full)
        self._checker = Checker(request, partial(self._soon, self._publish), partial(self._soon, self._complain))
        self._loop: asyncio.AbstractEventLoop | None = None
        self._uris: dict[str, str] = {}
        """Of the open documents, by their paths."""
        self._edited: set[str] = set()
        self._shown: dict[str, list[Diagnostic]] = {}
        self._told: set[str] = set()
        self._was_shut_down = False
        handlers: dict[str, Callable[..., object]] = {
            types.INITIALIZED: self._look,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._look,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._look,
            types.TEXT_DOCUMENT_DID_SAVE: self._look,
            types.TEXT_DOCUMENT_DID_OPEN: self._change,
            types.TEXT_DOCUMENT_DID_CHANGE: self._change,
            types.TEXT_DOCUMENT_DID_CLOSE: self._close,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_INLAY_HINT: self._inlay_hints,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            types.SHUTDOWN: self._shut_down,
        }
        for method, handler in handlers.items():
            lsp.feature(method)(partial(handler))  # pygls sets attributes on it, which a method cannot take.

    def run(self) -> int:
        """Serve on the standard streams until the editor is done. The protocol fixes the exit status."""
        # On Windows, loading a library can wait for a read of the standard input to end. So we read from a copy.
        requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        try:
            self._lsp.start_io(requests, replies)
        finally:
            self._checker.close()
        return 0 if self._was_shut_down else 1

    def _shut_down(self, _: None) -> None:
        self._was_shut_down = True

    def _soon(self, action: Callable[[T], None], argument: T) -> None:
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(action, argument)

    def _look(self, _: object) -> None:
        self._loop, workspace = asyncio.get_running_loop(), self._lsp.workspace
        folders = [each.uri for each in workspace.folders.values()] or [workspace.root_uri or ""]
        self._checker.look_at([path for uri in folders if (path := _path(uri))])

    def _change(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        self._loop, uri = asyncio.get_running_loop(), params.text_document.uri
        if path := _path(uri):
            self._uris[path] = uri
            self._edited.add(path)
            self._checker.edit(path, self._lsp.workspace.get_text_document(uri).source.encode(errors="replace"))

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        if (path := _path(params.text_document.uri)) and path in self._uris:
            self._send(path, [])  # Whatever stands in the saved file comes with the next report.
            del self._uris[path]
            self._edited.discard(path)
            self._checker.edit(path, None)

    def _publish(self, report: Report) -> None:
        if report.edition != self._checker.edition or self._was_shut_down:
            return
        marks: dict[str, list[Diagnostic]] = {}
        for mark in report.marks:
            marks.setdefault(mark.file or "", []).append(mark)
        self._tell(marks.pop("", []))
        # Until all is checked, a closed file keeps what it has, rather than losing it and getting it back.
        for path in {*marks, *self._shown, *self._edited} if report.is_whole else self._uris:
            if path in self._edited or marks.get(path, []) != self._shown.get(path, []):
                self._send(path, marks.get(path, []))
        # The editor asks again by itself for the document that it has changed, but a header changes others.
        workspace = self._lsp.client_capabilities.workspace
        can_refresh = workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support
        if can_refresh and report.is_whole and self._uris.keys() - self._edited:
            self._lsp.workspace_inlay_hint_refresh(None)
        self._edited.clear()

    def _send(self, path: str, marks: list[Diagnostic]) -> None:
        self._shown[path] = marks
        if not marks:
            del self._shown[path]
        version = self._lsp.workspace.get_text_document(self._uris[path]).version if path in self._uris else None
        diagnostics = list(map(self._diagnostic, marks))
        self._lsp.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(self._uri(path), diagnostics, version)
        )

    def _tell(self, homeless: list[Diagnostic]) -> None:
        """What is about no file is said once for as long as it stands."""
        messages = {_message(each): each.severity for each in homeless if each.code != "no-shaders"}
        for message in messages.keys() - self._told:
            kind = types.MessageType.Error if messages[message] == "error" else types.MessageType.Warning
            self._lsp.window_show_message(types.ShowMessageParams(kind, f"shaderpipe: {message}"))
        self._told = set(messages)

    def _complain(self, trace: str) -> None:
        self._lsp.window_log_message(types.LogMessageParams(types.MessageType.Error, trace))
        message = f"a fault in the server, which its log has in full: {trace.splitlines()[-1]}"
        self._tell([Diagnostic("error", "", message)])

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        cursor = self._cursor(params)
        text = await self._ask(params.text_document.uri, lambda answers, _: answers.hover(cursor))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None

    async def _inlay_hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        places = await self._ask(params.text_document.uri, lambda answers, _: list(answers.inlays()))
        hints = (types.InlayHint(self._range(each).start, each.message, padding_left=True) for each in places or ())
        first, last = params.range.start.line, params.range.end.line
        return sorted((each for each in hints if first <= each.position.line <= last), key=lambda each: each.position)

    async def _definition(self, params: types.DefinitionParams) -> list[types.Location] | None:
        cursor = self._cursor(params)

        def places(answers: Answers, session: Session) -> list[Related]:
            return [each._replace(file=session.path(each.file)) for each in answers.definitions(cursor)]

        return list(map(self._location, await self._ask(params.text_document.uri, places) or ())) or None

    async def _ask(self, uri: str, question: Callable[[Answers, Session], T]) -> T | None:
        if (path := _path(uri)) is None or path not in self._uris:
            return None
        document = self._lsp.workspace.get_text_document(uri)
        version = document.version
        try:
            answer = await asyncio.wrap_future(self._checker.ask(path, question))
            if document.version == version:
                return answer
        except Overtaken:
            pass
        raise JsonRpcException("the text has changed", types.LSPErrorCodes.ContentModified.value)

    def _cursor(self, params: types.HoverParams | types.DefinitionParams) -> Cursor:
        workspace, line = self._lsp.workspace, params.position.line
        is_open = _path(params.text_document.uri) in self._uris
        rows = re.split(r"\r\n?|\n", workspace.get_text_document(params.text_document.uri).source) if is_open else []
        position = types.Position(0, params.position.character)
        return Cursor(
            line + 1, workspace.position_codec.position_from_client_units(rows[line:], position).character + 1
        )

    def _diagnostic(self, mark: Diagnostic) -> types.Diagnostic:
        severity = "Information" if mark.severity == "note" else mark.severity.capitalize()
        related = [types.DiagnosticRelatedInformation(self._location(each), each.message) for each in mark.related]
        return types.Diagnostic(
            self._range(mark),
            _message(mark),
            types.DiagnosticSeverity[severity],
            mark.code or None,
            source="shaderpipe",
            related_information=related or None,
        )

    def _location(self, place: Related) -> types.Location:
        return types.Location(self._uri(place.file), self._range(place))

    def _range(self, place: Diagnostic | Related) -> types.Range:
        units, source = self._lsp.workspace.position_codec.client_num_units, place.source or ""
        ends = (types.Position((place.line or 1) - 1, units(source[:at])) for at in marked_text(source, place.column))
        return types.Range(*ends)

    def _uri(self, path: str) -> str:
        return self._uris.get(path) or uris.from_fs_path(os.fsencode(path).decode(errors="replace")) or ""


def _path(uri: str) -> str | None:
    """None for a document that is not a file, such as a new tab or an old revision."""
    path = uris.to_fs_path(uri)
    return absolute(path) if path and "\0" not in path else None


def _message(mark: Diagnostic) -> str:
    return f"{mark.message}\nhint: {mark.hint}" if mark.hint else mark.message
