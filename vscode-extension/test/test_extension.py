"""The packaged extension in a real VS Code. Run it with scripts/test-vscode."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import EXAMPLE, ORDERED, ROOT, launch_chromium, program

WAIT_SECONDS = 120
expect.set_options(timeout=WAIT_SECONDS * 1000)


def until(condition):
    deadline = time.monotonic() + WAIT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def vscode(folder, *, server_on_path=True, trusted=True, **machine_settings):
    """A page that shows a copy of the example, and that copy's path."""
    (user := folder / "data" / "User").mkdir(parents=True)
    (workspace := folder / "docs").mkdir(exist_ok=True)
    file = Path(shutil.copy(EXAMPLE, workspace))
    calm = {
        "workbench.startupEditor": "none",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "chat.disableAIFeatures": True,
        "telemetry.telemetryLevel": "off",
        "breadcrumbs.enabled": False,
        "editor.minimap.enabled": False,
        "files.autoSave": "afterDelay",
        "files.autoSaveDelay": 100,
        "security.workspace.trust.enabled": not trusted,
        "security.workspace.trust.startupPrompt": "never",
    }
    (user / "settings.json").write_text(json.dumps(calm))
    # code-server is a remote window, which ignores a program's path in the local user's settings.
    (machine := folder / "data" / "Machine").mkdir()
    (machine / "settings.json").write_text(json.dumps(machine_settings))
    (package,) = (ROOT / "vscode-extension").glob("coherence-ls-*.vsix")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program("code-server"), f"--config={folder}/config.yaml", f"--user-data-dir={folder}/data"]
    command.append(f"--extensions-dir={folder}/extensions")
    folders = [part for part in os.environ["PATH"].split(os.pathsep) if not Path(part, "coherence-ls").exists()]
    path = [str(Path(command[0]).parent), *[str(Path(sys.executable).parent)] * server_on_path, *folders]
    # Without VSCODE_CLI, VS Code takes its PATH from a login shell.
    environment = os.environ | {"PATH": os.pathsep.join(path), "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    subprocess.run([*command, "--install-extension", package], env=environment, check=True)
    quiet = ["--auth=none", "--disable-telemetry", "--disable-update-check", f"--bind-addr=127.0.0.1:{port}"]
    with subprocess.Popen([*command, *quiet], env=environment, start_new_session=True) as server:
        try:
            until(lambda: listening(port))
            with sync_playwright() as playwright:
                page = launch_chromium(playwright).new_page(viewport={"width": 1180, "height": 560})
                page.set_default_timeout(WAIT_SECONDS * 1000)
                page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
                page.goto(f"http://127.0.0.1:{port}/?folder={workspace}")
                page.get_by_role("treeitem", name=file.name).dblclick()
                try:
                    yield page, file
                finally:
                    page.screenshot(path=folder / "last.png")
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def command(page, title):
    page.keyboard.press("F1")
    page.locator(".quick-input-box input").fill(f">{title}")
    page.locator(".quick-input-list .monaco-list-row", has_text=title).first.click()


def status(page):
    return page.locator(".statusbar-item", has_text="Flow:")


def reordered(file):
    return ORDERED in " ".join(file.read_text().split())


def test_underline_fix_undo_preview_and_report(tmp_path):
    with vscode(tmp_path) as (page, file):
        original = file.read_text()
        expect(status(page)).to_contain_text("2 findings")
        expect(page.locator(".squiggly-warning").first).to_be_attached()
        page.keyboard.press("Control+b")
        page.locator(".view-line", has_text="The harbour").first.click()
        for rule in ("off-topic", "sentence-order"):
            page.keyboard.press("F8")
            expect(page.locator(".marker-widget")).to_contain_text(rule)
        page.screenshot(path=os.environ.get("SCREENSHOT", tmp_path / "screenshot.png"))
        page.keyboard.press("Control+.")
        expect(page.locator(".action-widget .monaco-list-row.focused")).to_contain_text("Reorder paragraph")
        page.keyboard.press("Enter")
        until(lambda: reordered(file))
        assert sorted(file.read_text().split()) == sorted(original.split())
        expect(status(page)).to_contain_text("1 finding")

        page.keyboard.press("Escape")
        page.keyboard.press("Control+z")
        until(lambda: file.read_text() == original)
        expect(status(page)).to_contain_text("2 findings")

        page.locator(".view-line", has_text="retired").click()
        command(page, "Coherence: Preview Reordered Paragraph")
        expect(page.locator(".monaco-diff-editor")).to_be_visible()
        assert file.read_text() == original
        page.get_by_role("button", name="Apply", exact=True).click()
        until(lambda: reordered(file))

        command(page, "Coherence: Restart Server")
        expect(status(page)).to_contain_text("1 finding")
        command(page, "Coherence: Open Flow Report")
        report = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(report.locator("article")).to_contain_text("off-topic")


def test_an_untrusted_workspace_chooses_neither_program_nor_model(tmp_path):
    (folder := tmp_path / "docs" / ".vscode").mkdir(parents=True)
    (folder / "settings.json").write_text(json.dumps({"coherence.serverPath": "/nowhere", "coherence.model": "none"}))
    (folder.parent / "coherence.toml").write_text('model = "none"')
    with vscode(tmp_path, trusted=False) as (page, _):
        expect(page.locator(".statusbar")).to_contain_text("Restricted Mode")
        expect(status(page)).to_contain_text("2 findings")


def test_a_failed_install_says_why(tmp_path):
    with vscode(tmp_path, server_on_path=False, **{"coherence.pythonPath": "/nowhere/python"}) as (page, _):
        page.get_by_role("button", name="Install", exact=True).click()
        expect(page.locator(".notifications-toasts")).to_contain_text("Python 3.11 or later was not found")


@pytest.mark.skipif(not os.environ.get("TEST_INSTALL"), reason="installs a second torch; set TEST_INSTALL=1")
def test_the_extension_installs_its_own_server(tmp_path):
    with vscode(tmp_path, server_on_path=False, **{"coherence.pythonPath": sys.executable}) as (page, _):
        page.get_by_role("button", name="Install", exact=True).click()
        expect(status(page)).to_contain_text("2 findings", timeout=900_000)
