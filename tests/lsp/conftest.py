import pytest
import pytest_lsp

from support.editor import Editor
from support.project import COMMAND


@pytest.fixture
async def editor(project):
    """With `shaderpipe lsp` running, but not yet started on a folder."""
    client = await pytest_lsp.ClientServerConfig([*COMMAND, "lsp"]).start()
    editor = Editor(client, project)
    yield editor
    await editor.quit()
