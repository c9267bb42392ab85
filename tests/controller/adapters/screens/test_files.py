"""A browser keeps the screens' files, and never shows a mix of two releases."""

import asyncio
import re
import shutil

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from controller.adapters.screens import routes
from controller.adapters.screens.languages import ScreensSection
from controller.adapters.screens.settings import FloorSection
from controller.games import GAMES


def fetch_page_and_script(encoding="gzip"):
    async def fetch():
        app = web.Application()
        app.add_routes(
            routes.screen_routes(GAMES["roulette"], "roulette-1", FloorSection(), ScreensSection())
        )
        async with TestClient(TestServer(app), headers={"Accept-Encoding": encoding}) as client:
            page = await client.get("/terminal")
            script = await client.get("/" + re.search(r'src="(.*main\.js)"', await page.text())[1])
            return page, script, await script.read()

    return asyncio.run(fetch())


def test_a_change_to_any_file_gives_all_of_them_new_addresses(tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "_FILES", shutil.copytree(routes._FILES, tmp_path / "static"))
    page, script, _ = fetch_page_and_script()
    assert page.headers["Cache-Control"] == "no-cache"
    assert "immutable" in script.headers["Cache-Control"]
    assert fetch_page_and_script()[1].url.path == script.url.path
    (tmp_path / "static/core/dom.js").write_text("")
    assert fetch_page_and_script()[1].url.path != script.url.path


def test_a_file_is_compressed_only_for_those_who_ask():
    for asked, given in (("gzip, br", "gzip"), ("identity", None)):
        _, script, content = fetch_page_and_script(asked)
        assert script.headers.get("Content-Encoding") == given
        assert content == (routes._FILES / "main.js").read_bytes()
