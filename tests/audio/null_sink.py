"""A private PulseAudio server whose only output is a null sink, which tests can record.

Import the fixture into a test module or conftest to use it. Tests that use it never reach the
machine's own speakers.
"""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

RATE = 44_100
_FRAME_BYTES = 4


def wait_until(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Recording:
    """What has reached the sink so far."""

    def __init__(self, path):
        self._path = path

    @property
    def frames(self):
        return self._path.stat().st_size // _FRAME_BYTES

    @property
    def samples(self):
        """Shaped (frames, 2)."""
        return np.fromfile(self._path, "<i2", 2 * self.frames).reshape(-1, 2)

    @property
    def from_first_sound(self):
        samples = self.samples
        loud = np.flatnonzero(np.abs(samples[:, 0].astype(int)) > 200)
        assert len(loud), "nothing was heard"
        return samples[loud[0] :]

    def wait(self, duration_s):
        """Waits by the recording's own clock, however busy the machine is."""
        goal = self.frames + duration_s * RATE
        wait_until(lambda: self.frames >= goal)


class NullSink:
    def __init__(self, folder, server):
        self._folder = folder
        self.server = server

    @contextmanager
    def record(self):
        """Yields a `Recording` that is already running."""
        path = self._folder / "recording.raw"
        command = ["parec", "-d", "null.monitor", "--format=s16le", "--latency-msec=20"]
        with (
            path.open("wb") as file,
            _running([*command, f"--rate={RATE}", "--channels=2"], stdout=file),
        ):
            recording = Recording(path)
            recording.wait(0.05)
            yield recording
            recording.wait(0.2)


@contextmanager
def serve(monkeypatch):
    # Not under pytest's tmp_path: the path of a socket must be short.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        socket = folder / "socket"
        monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
        monkeypatch.setenv("PULSE_COOKIE", str(folder / "cookie"))
        for variable in ("PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"):
            monkeypatch.setenv(variable, name)
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--daemonize=no", "--disable-shm"]
        # With rewinds, the monitor would record sound that is then taken back.
        command += ["-L", f"module-null-sink sink_name=null rate={RATE} norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
        with _running(command) as server:
            wait_until(lambda: socket.exists() or server.poll() is not None)
            assert server.poll() is None, "PulseAudio did not start"
            yield NullSink(folder, server)


@pytest.fixture
def null_sink(monkeypatch):
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("needs PulseAudio")
    with serve(monkeypatch) as sink:
        yield sink
