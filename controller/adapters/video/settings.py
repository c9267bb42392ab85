"""The `[video]` section."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator
from yarl import URL

from controller.core.round.table import Camera
from drivers.errors import ConfigError, UserError
from drivers.settings import FilePath, Section
from drivers.user_files import read_text

MAX_PASSWORD_BYTES = 1024


def _check_url(text: str) -> str:
    """No message repeats the text, which may hold a password."""
    if "@" in text or "?" in text:
        raise ValueError("leave out any password or query, which logs would show: use video.password_file")
    try:
        url = URL(text.strip())
        if (
            url.scheme in ("http", "https")
            and url.host
            and url.port
            and not set(url.raw_authority) & set(" ;,'")
        ):
            return str(url).removesuffix("/")
    except ValueError:
        pass
    raise ValueError('write an address that starts with "http://" or "https://"')


def _check_for_browsers(url: str) -> str:
    if "#" in url or not re.fullmatch(r"[a-z0-9.-]+", URL(url).raw_host or ""):
        raise ValueError(
            'a browser\'s policy cannot name this: use a host name or an IPv4 address, and no "#"'
        )
    return url


Url = Annotated[str, AfterValidator(_check_url)]


class VideoSection(Section):
    live: Annotated[Url, AfterValidator(_check_for_browsers)] | None = None
    """The WHEP address from which players' browsers play the table."""
    recordings: Url | None = None
    """MediaMTX's playback server, from which the table takes clips."""
    path: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_][A-Za-z0-9_./~-]{0,127}$")
    """The camera's path in MediaMTX. `recordings` needs it."""
    required: bool = False
    """No round opens while nothing is being recorded."""
    user: str = Field(default="tableside", pattern=r"^[A-Za-z0-9_.-]{1,64}$")
    """The name under which the table asks for recordings."""
    password_file: FilePath | None = None
    """A file that holds the password of `user`. The shipped MediaMTX gives no recording without it."""
    keep_days: int = Field(default=90, ge=1, le=36_500)
    """How long a kept clip stays on the table's disk."""
    keep_mb: int = Field(default=2000, ge=1, le=10**7)
    """The disk space for kept clips. When it is used up, no more are kept until some expire."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not (self.live or self.recordings):
            raise ValueError("set live, recordings or both, or remove the section")
        if self.recordings and not self.path:
            raise ValueError("recordings needs path, the camera's name in MediaMTX: add it")
        if self.required and not self.recordings:
            raise ValueError("required = true needs recordings, or no round would ever open: add it")
        return self

    def camera(self, recording: bool | None) -> Camera:
        return Camera(live=self.live is not None, recording=recording, required=self.required)

    def password(self) -> str | None:
        """Read anew each time, so that a new password needs no restart."""
        if self.password_file is None:
            return None
        try:
            password = read_text(self.password_file, MAX_PASSWORD_BYTES).strip()
        except UserError as error:
            raise ConfigError(f"video.password_file: {error}") from None
        if not password:
            raise ConfigError(f"video.password_file: {self.password_file} is empty.")
        return password


def check_video(section: VideoSection | None) -> None:
    """Raises ConfigError if the password cannot be read."""
    if section:
        section.password()
