"""The scripts that run in the browser, and how a page mounts them."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_FOLDER = Path(__file__).parent
# Streamlit takes a component as one module. All its mounts share that module, and so the start and the frames.
_MODULE = ("start.js", "controls.js", "typing.js", "frames.js", "plots.js", "stage.js", "mount.js")


@cache
def _source(*names: str) -> str:
    return "\n".join((_FOLDER / name).read_text("utf-8") for name in names)


@cache
def _streamlit_script(name: str) -> str:
    """The address of a script that Streamlit's page loads once it needs it."""
    static = Path(st.__file__).with_name("static")
    return next(static.glob(f"static/js/{name}.*.js")).relative_to(static).as_posix()


def plotly_path() -> str:
    """Streamlit's own copy of plotly.js, which the other pages' charts load anyway."""
    return _streamlit_script("PlotlyChart")


def prepare() -> None:
    """For the top of every page, so that what draws a chart loads while the server makes the first forecast."""
    paths = plotly_path(), _streamlit_script("BidiComponent")
    imports = "".join(f'import(new URL("{path}", document.baseURI));' for path in paths)
    script = f"<script>{{{_source('history.js')}{imports}}}</script>"
    st.html(f'<style>{_source("stepping.css")}</style><i class="cc-scripts"></i>{script}', unsafe_allow_javascript=True)


def mount(part: str, data: dict[str, Any] | None = None, **callbacks: Any) -> Any:
    """Show one of the parts that mount.js names, and give what it last told the server."""
    component = st.components.v2.component("stepping", js=_source(*_MODULE), isolate_styles=False)
    return component(key=part, data={"part": part} | (data or {}), **callbacks)


def told(part: str, name: str) -> dict[str, Any]:
    """What a part last told the server under this name."""
    return (st.session_state.get(part) or {}).get(name) or {}
