"""The thread that does the server's work, so that the editor's messages never wait for a compiler."""

import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar

from shaderpipe.config.settings import Request
from shaderpipe.diagnostics import Diagnostic
from shaderpipe.files.paths import same_name
from shaderpipe.files.unsaved import Unsaved
from shaderpipe.lsp import configs
from shaderpipe.lsp.answers import Answers
from shaderpipe.lsp.marks import marks_of, remark
from shaderpipe.lsp.session import Session

T = TypeVar("T")

# Not every editor reports changes on disk. So we look this often while idle, in at most this share of the time.
_SWEEP_SECONDS = 1.0
_SWEEP_SHARE = 0.02


class Report(NamedTuple):
    edition: int
    """How many edits it has taken in."""
    marks: list[Diagnostic]
    is_whole: bool
    """If not, some programs are still to be checked."""


class Checker:
    """Its public methods are for the server's thread, and only queue work."""

    def __init__(self, request: Request, report: Callable[[Report], None], complain: Callable[[str], None]) -> None:
        """A request with no path leaves it to us to find each document's project."""
        self.edition = 0
        self._request, self._report, self._complain = request, report, complain
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._questions: list[Callable[[], None]] = []
        self._taken = 0
        self._texts: dict[str, bytes] = {}
        self._unsaved = Unsaved()
        self._folders: list[str] = []
        self._projects: dict[str, str] = {}
        self._sessions: dict[str, Session] = {}
        self._must_survey = self._must_report = self._must_save = self._is_closed = False
        self._looking = 0.0
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def edit(self, document: str, text: bytes | None) -> None:
        """The text is None for a document that has been closed."""
        self.edition += 1
        self._events.put(partial(self._take, document, text, self.edition))

    def look_at(self, folders: list[str]) -> None:
        """Look at the disk again. The folders are those that the editor has open."""

        def take() -> None:
            self._folders, self._must_survey = folders, True

        self._events.put(take)

    def ask(self, document: str, question: Callable[[Answers, Session], T]) -> Future[T | None]:
        """It is answered once the document's programs have been checked with the newest text."""
        future: Future[T | None] = Future()

        def answer() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    session = self._reader(document)
                    answers = session and session.answers(document)
                    future.set_result(question(answers, session) if answers and session else None)
                except Exception as error:
                    future.set_exception(error)

        self._events.put(lambda: self._questions.append(answer))
        return future

    def close(self) -> None:
        self._is_closed = True
        self._events.put(lambda: None)
        self._thread.join(5)  # The workers end with this process in any case.

    def _work(self) -> None:
        while not self._is_closed:
            try:
                self._turn()
            except Exception:  # A fault of ours must not cost the user the server. The next edit starts afresh.
                self._complain(traceback.format_exc())
        for session in self._sessions.values():
            session.builder.close()

    def _turn(self) -> None:
        """Do the most urgent thing. All edits that have come are taken in first, so a burst of them is checked once."""
        sessions = self._sessions.values()
        if not self._events.empty():
            self._events.get()()
        elif self._must_survey:
            self._survey()
        elif behind := [each for each in sessions if each.is_behind]:
            self._step(behind[0])
        elif self._must_report:
            self._must_report = False
            self._report(Report(self._taken, self._marks(), not any(each.has_work for each in sessions)))
        elif self._questions:
            self._questions.pop(0)()
        elif busy := [each for each in sessions if each.has_work]:
            self._step(busy[0])
        else:
            try:
                self._events.get(timeout=max(_SWEEP_SECONDS, self._looking / _SWEEP_SHARE))()
            except Empty:
                self._sweep()

    def _take(self, document: str, text: bytes | None, edition: int) -> None:
        self._taken, self._must_report = edition, True
        if text is None:
            self._texts.pop(document, None)
        else:
            self._texts[document] = text
        if text is None or document not in self._unsaved.texts or configs.is_config(document):
            self._must_survey = True
        else:
            self._unsaved.texts[document] = text
            for session in self._sessions.values():
                session.notice(document)

    def _survey(self) -> None:
        """Find the projects of the open documents, and have each look at all its files."""
        self._must_survey, self._must_report = False, True
        self._unsaved.texts, self._projects = self._arrangement()
        self._unsaved.resolve()
        for path in self._sessions.keys() - self._projects.values():
            self._sessions.pop(path).builder.close()
        for path in self._projects.values():
            if path not in self._sessions:
                self._sessions[path] = Session(self._request._replace(path=path), self._unsaved, self._is_overtaken)
            self._sessions[path].notice()

    def _arrangement(self) -> tuple[dict[str, bytes], dict[str, str]]:
        """The texts that count, and each document's project."""
        texts = {path: text for path, text in self._texts.items() if not configs.must_be_saved(path, text)}
        if self._request.path:
            return texts, dict.fromkeys(self._texts, self._request.path)
        return texts, configs.projects_of(self._texts, self._folders)

    def _step(self, session: Session) -> None:
        session.step()
        self._must_report = self._must_save = True

    def _sweep(self) -> None:
        builders = [each.builder for each in self._sessions.values()]
        must_save, self._must_save = self._must_save, False
        for builder in builders if must_save else ():
            builder.save()
        started = time.monotonic()
        self._must_survey = (self._unsaved.texts, self._projects) != self._arrangement()
        self._must_survey |= any(builder.has_changes() for builder in builders)
        self._looking = time.monotonic() - started

    def _reader(self, document: str) -> Session | None:
        """Its own project, unless only another has a use for it, as with a header that lies outside that one."""
        own = self._sessions.get(self._projects.get(document, ""))
        return next((each for each in (own, *self._sessions.values()) if each and each.reads(document)), own)

    def _marks(self) -> list[Diagnostic]:
        readers = {each: self._reader(each) for each in self._texts if not configs.is_config(each)}
        marks: list[Diagnostic] = []
        for session in self._sessions.values():
            marks += marks_of(session, self._unsaved.texts, [path for path in readers if readers[path] is session])
        # What was said of the saved config would stand at the wrong lines.
        held = self._texts.keys() - self._unsaved.texts.keys()
        used = [path for session in self._sessions.values() for path in session.builder.config_paths()] if held else []
        message = "Save this file to have it checked: a new command, library or source folder is not used before that."
        notes = [remark(path, message) for path in held if any(same_name(path, each) for each in used)]
        return list(dict.fromkeys([*(each for each in marks if each.file not in held), *notes]))

    def _is_overtaken(self) -> bool:
        return self._is_closed or self.edition != self._taken
