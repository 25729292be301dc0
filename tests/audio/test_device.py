import miniaudio
import pytest

from songstudio.audio.device import open_device
from songstudio.song import SongError


def test_the_null_backend_is_not_a_device(monkeypatch):
    real = miniaudio.PlaybackDevice

    def without_a_sound_card(backends=None, **options):
        if backends and miniaudio.Backend.NULL not in backends:
            raise miniaudio.MiniaudioError("cannot init context")
        return real(backends=[miniaudio.Backend.NULL], **options)

    monkeypatch.setattr(miniaudio, "PlaybackDevice", without_a_sound_card)
    with pytest.raises(SongError, match="No sound output"):
        open_device(pull=None)
