"""The `[screens]` section, and the languages that the terminal and the display are offered in."""

import hashlib
import re
from pathlib import Path
from typing import Self

import msgspec
from pydantic import Field, PrivateAttr, ValidationInfo, computed_field, model_validator

from controller.adapters.screens.catalogues import SHIPPED, Catalogue, read_catalogue
from drivers.errors import ConfigError
from drivers.settings import FilePath, Section

MAX_LANGUAGES = 30  # every terminal fetches them all, once

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?")


class ScreensSection(Section):
    languages_dir: FilePath = Field(default=Path("languages"), validate_default=True)
    """A folder of PO files, such as `fr.po`, that add a language for players or reword one."""

    # Read with the configuration, so that a later mistake in a file cannot stop the API from restarting.
    _own: dict[str, Catalogue] = PrivateAttr(default={})

    @model_validator(mode="after")
    def _read_the_folder(self, info: ValidationInfo) -> Self:
        if (info.context or {}).get("needs_driver"):
            if "languages_dir" in self.model_fields_set and not self.languages_dir.is_dir():
                raise ValueError(f"languages_dir: {self.languages_dir} is not a folder")
            self._own = _read_folder(self.languages_dir)
        return self

    @computed_field  # type: ignore[prop-decorator]
    @property
    def languages(self) -> dict[str, str]:
        """A digest of each of the operator's files, by which a reload sees that one has changed."""
        return {tag: hashlib.sha256(msgspec.json.encode(each)).hexdigest() for tag, each in self._own.items()}

    def catalogues(self) -> dict[str, Catalogue]:
        """By language. The operator's `de` lies over ours, and their `de-CH` over both."""
        found = {"en": {}, **_read_folder(SHIPPED)}
        for tag, own in sorted(self._own.items()):
            found[tag] = found.get(tag.partition("-")[0], {}) | own
        return dict(sorted(found.items()))


def _read_folder(folder: Path) -> dict[str, Catalogue]:
    try:
        paths = [path for path in sorted(folder.iterdir()) if re.fullmatch(r"(?i)[^.].*\.po", path.name)]
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise ConfigError(f"{folder}: cannot be read: {error.strerror}.") from None
    if len(paths) > MAX_LANGUAGES:
        raise ConfigError(f"{folder}: holds more than {MAX_LANGUAGES} languages.")
    found: dict[str, Catalogue] = {}
    for path in paths:
        if (tag := _language_of(path)) in found:
            raise ConfigError(f"{path}: is a second file for {tag}. Remove one of them.")
        found[tag] = read_catalogue(path)
    return found


def _language_of(path: Path) -> str:
    if not (parts := _TAG.fullmatch(path.stem.lower())):
        raise ConfigError(f"{path}: name the file after its language, such as fr.po or pt-BR.po.")
    language, script, region = parts.groups("")
    return "-".join(filter(None, ["nb" if language == "no" else language, script.title(), region.upper()]))
