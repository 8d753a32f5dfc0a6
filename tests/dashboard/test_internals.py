"""What the app relies on without a library's promise. One of these fails if an upgrade changes it."""

import ast
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest

from forecast.dashboard.hosting import internals
from forecast.dashboard.hosting.limits import limit
from forecast.resources import ROOT


def ran(script):
    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception
    return app


def test_an_upload_stays_in_memory(monkeypatch):
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield bytes(3_000_000) + b"\r\n--b--\r\n"

    def on_disk():
        parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=b"}), body())
        # A thread of its own, as Playwright may have a loop running in this one.
        with anyio.from_thread.start_blocking_portal() as portal, portal.call(parser.parse)["f"].file as file:
            return file.name is not None

    monkeypatch.setattr(MultiPartParser, "spool_max_size", 1_000_000)
    assert on_disk()
    internals.keep_uploads_in_memory(4_000_000)
    assert not on_disk()


def test_streamlit_lets_go_of_an_upload():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from forecast.dashboard.hosting.internals import release_uploads

        if file := st.file_uploader("File"):
            run = get_script_run_ctx()
            for act in (int, release_uploads):
                act()
                st.text(len(run.uploaded_file_mgr.get_files(run.session_id, [file.file_id])))

    app = ran(script).file_uploader[0].set_value(("a.csv", b"a", "text/csv")).run()
    assert [text.value for text in app.text] == ["1", "0"]


def test_a_download_can_be_erased():
    def script():
        import streamlit as st

        from forecast.dashboard.hosting.internals import download_eraser

        files = st.runtime.get_instance().media_file_mgr
        address = files.execute_deferred(files.add_deferred(lambda: b"days", "text/csv", "1", "a.csv"))
        for act in (int, download_eraser(b"days", "a.csv", "text/csv")):
            act()
            st.text(files.read_file(address.rpartition("/")[2]) is not None)

    assert [text.value for text in ran(script).text] == ["True", "False"]


def test_a_job_stops_when_its_visitor_leaves():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from forecast.dashboard.hosting.jobs import job
        from forecast.stopping import pulse

        steps = st.session_state["steps"] = []
        with job(1):
            steps.append("begun")
            get_script_run_ctx().script_requests.request_stop()
            pulse()
            steps.append("went on")

    assert ran(script).session_state["steps"] == ["begun"]


def test_a_callback_is_finished_although_the_visitor_has_acted_again():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from forecast.dashboard.hosting.internals import finish_callbacks

        def keep():
            get_script_run_ctx().script_requests.request_stop()
            st.session_state["kept"] = st.session_state["goal"]

        finish_callbacks()
        st.text_input("Goal", key="goal", on_change=keep)

    assert ran(script).text_input[0].input("1,000").run().session_state["kept"] == "1,000"


def test_a_page_runs_on_the_thread_of_the_frame_and_a_deep_link_finds_the_frame():
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=60).switch_page("pages/data.py")
    for _ in range(2):
        assert "Sample channel" in app.run().markdown[0].value and app.header[0].value == "What was read"
    assert not hasattr(internals.this_run, "channel")


@pytest.mark.parametrize(
    ("address", "shared", "seconds"),
    [
        (None, "", 120),
        ("0.0.0.0", "", 120),
        ("localhost", "", 3600),
        ("::1", "", 3600),
        ("localhost", "1", 120),
    ],
)
def test_the_limits_are_local_only_if_no_one_else_can_connect(monkeypatch, address, shared, seconds):
    assert st.get_option("server.address") is None
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    monkeypatch.setenv("VIEWCAST_SHARED", shared)
    assert limit("MAX_SECONDS") == seconds


@pytest.mark.parametrize(
    "start", ["streamlit.web.cli, forecast.dashboard", "forecast.cli, forecast.commands.app"]
)
def test_arrow_uses_the_system_allocator_however_the_app_starts(monkeypatch, start):
    monkeypatch.delenv("ARROW_DEFAULT_MEMORY_POOL", raising=False)
    code = f"import {start}, forecast.dashboard, pyarrow; print(pyarrow.default_memory_pool().backend_name)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "system"


def test_the_first_element_need_not_search_the_modules(monkeypatch):
    monkeypatch.setattr(st.delta_generator, "_use_warning_has_been_displayed", False)
    monkeypatch.setattr(st.env_util, "is_repl", pytest.fail)
    internals.skip_console_check()
    st.text("The first")


def test_the_forecast_page_loads_no_large_library():
    code = (
        "import sys; from streamlit.testing.v1 import AppTest; from forecast.dashboard import page\n"
        "page.warm_up = int; app = AppTest.from_file(sys.argv[1], default_timeout=100).run()\n"
        "print(len(app.get('vega_lite_chart')), *{'torch', 'scipy', 'statsmodels'} & set(sys.modules))"
    )
    found = subprocess.check_output([sys.executable, "-c", code, ROOT / "app.py"], cwd=ROOT, text=True)
    assert found.split() == ["1"]


def test_no_other_module_reaches_inside_streamlit():
    reaching = {
        path.resolve()
        for folder in ("forecast", "pages")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom | ast.Import)
        for alias in node.names
        if f"{getattr(node, 'module', None) or ''}.{alias.name}".lstrip(".").startswith(
            ("starlette", "streamlit.runtime", "streamlit.web", "streamlit.elements", "streamlit.proto")
        )
    }
    assert reaching == {Path(internals.__file__).resolve()}
