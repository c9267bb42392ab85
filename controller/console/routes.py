"""Serves the screens."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def add_screens(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
