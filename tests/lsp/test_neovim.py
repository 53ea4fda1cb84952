"""A real Neovim, set up as docs/editors.md says."""

import json
import os
import re
import sysconfig

from support.project import FRAGMENT, VERTEX, tree
from support.tools import REPOSITORY, need, run

SCRIPT = """
local function wait(condition) assert(vim.wait(120000, condition, 10), "gave up waiting") end
local function ask(method)
  return vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-8"), 120000)
end
local function marks(name) return vim.diagnostic.get(vim.fn.bufadd(name)) end
local seen = {}

vim.cmd.edit("mesh.frag")
wait(function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_win_set_cursor(0, { 2, 29 })
seen.hover = select(2, next(ask("textDocument/hover"))).result.contents.value
vim.lsp.buf.definition()
wait(function() return vim.fn.expand("%:t") == "mesh.vert" end)
seen.landed = { vim.fn.line("."), vim.fn.expand("<cword>") }
wait(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.hints = vim.tbl_map(function(each) return each.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))

vim.cmd("silent %s/out vec2 uv/out float uv/ | silent %s/position.xy/position.x/")
wait(function() return #marks("mesh.frag") == 1 and #marks("mesh.vert") == 1 end)
seen.modified, seen.marks = vim.bo.modified, {}
for _, name in ipairs({ "mesh.vert", "mesh.frag" }) do
  local mark = marks(name)[1]
  seen.marks[name] = { mark.code, mark.lnum + 1, mark.col + 1, vim.diagnostic.severity[mark.severity] }
end
vim.cmd("silent undo 0")
wait(function() return #vim.diagnostic.get() == 0 end)
io.write(vim.json.encode(seen))
"""


def test_neovim_shows_a_mismatch_between_two_stages_before_the_file_is_saved(project, tmp_path):
    nvim = need("nvim", "conda-forge's nvim")
    (setup,) = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "init.lua").write_text(setup)
    (tmp_path / "script.lua").write_text(SCRIPT)
    before = tree(project.write({"mesh.vert": VERTEX, "mesh.frag": FRAGMENT}).root)
    homes = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = {**os.environ, **homes, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    command = [nvim, "--headless", "-n", "-u", tmp_path / "init.lua", "-l", tmp_path / "script.lua"]
    seen = json.loads(run(*command, cwd=project.root, env=environment))
    assert seen["modified"] and tree(project.root) == before
    assert seen["marks"] == {
        "mesh.vert": ["type-mismatch", 4, 32, "ERROR"],
        "mesh.frag": ["type-mismatch", 2, 30, "ERROR"],
    }
    assert "**location 0**" in seen["hover"] and seen["landed"] == [4, "uv"]
    assert sorted(seen["hints"]) == ["offset 0", "offset 64"]
