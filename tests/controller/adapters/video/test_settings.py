"""The `[video]` section, and the tickets that the table gives out."""

import pytest

from controller.adapters.video import access
from controller.adapters.video.settings import check_video
from drivers.errors import ConfigError
from simulators.setup import write_config

RECORDINGS = {"recordings": "http://127.0.0.1:9996", "path": "roulette-1"}


@pytest.mark.parametrize(
    ("video", "said"),
    [
        ({}, "set live, recordings or both"),
        ({"recordings": "http://127.0.0.1:9996"}, "needs path"),
        ({"live": "https://media.example/a/whep", "required": True}, "needs recordings"),
        ({**RECORDINGS, "recordings": "http://table:hunter2@127.0.0.1:9996"}, "use video.password_file"),
        ({"live": "https://media.example/a/whep?pass=hunter2"}, "use video.password_file"),
        ({"live": "media.example/a/whep"}, "starts with"),
        ({"live": "http://[::1]:8889/a/whep"}, "policy cannot name"),
        ({"live": "https://media.example;script-src/whep"}, "starts with"),
        ({**RECORDINGS, "password": "hunter2"}, "did you mean password_file"),
        ({**RECORDINGS, "password_file": "absent"}, "video.password_file: .*absent"),
    ],
)
def test_a_bad_section_is_explained_without_its_password(tmp_path, video, said):
    with pytest.raises(ConfigError, match=said) as error:
        check_video(write_config(tmp_path, "roulette", {"video": video}).video)
    assert "hunter2" not in str(error.value)


def test_a_password_file_may_come_from_windows(tmp_path):
    (tmp_path / "password").write_text("hunter2\r\n", encoding="utf-16")
    config = write_config(tmp_path, "roulette", {"video": {**RECORDINGS, "password_file": "password"}})
    assert config.video.password() == "hunter2"


def test_a_ticket_expires_and_cannot_be_prolonged(tmp_path, monkeypatch):
    guard = access.VideoAccess(write_config(tmp_path, "roulette", {"video": RECORDINGS}).video)
    assert guard.allows(access.Question("read", token=guard.ticket()))
    monkeypatch.setattr(access, "TICKET_SECONDS", -1)
    assert not guard.allows(access.Question("read", token=guard.ticket()))
    assert not guard.allows(access.Question("read", token=f"9{guard.ticket()}"))
    assert not guard.allows(access.Question("playback", user="tableside", password=""))
