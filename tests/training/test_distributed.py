"""Two real processes, which talk over the loopback interface."""

import os
import socket
import subprocess
import sys
import time

import pytest
import torch

from tests.training.manual import ROOT, commands
from tests.training.recipes import TINY
from tests.training.team_member import gradients
from training.checkpoint import CHECKPOINT, read_checkpoint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
ENVIRONMENT = os.environ | {
    "PYTHONPATH": str(ROOT),
    "OMP_NUM_THREADS": "1",
    "GLOO_SOCKET_IFNAME": "lo",
    "PET_LOCAL_ADDR": "127.0.0.1",
}
PATIENCE_S = 600


@pytest.fixture(scope="module")
def start_team():
    """Starts two processes as torchrun would, so that a test can kill each by its id."""
    started = []

    def start(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        team = ENVIRONMENT | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2"}
        for rank in "01":
            place = {"RANK": rank, "LOCAL_RANK": rank}
            started.append(subprocess.Popen([sys.executable, "-m", *arguments], env=team | place))
        return started[-2:]

    yield start
    for process in started:
        process.kill()


@pytest.fixture(scope="module")
def unbroken(start_team, own_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("team")
    team = start_team("tests.training.team_member", own_data, out)
    assert [process.wait(PATIENCE_S) for process in team] == [0, 0]
    return out


def test_two_processes_find_the_gradients_of_one(unbroken, own_data):
    """Some tasks have three rows, and some one. The second phase leaves half the network unused."""
    alone = gradients(own_data)
    assert alone[1][1]["word_bias"] is None
    first, second = (torch.load(unbroken / f"{rank}.pt") for rank in (0, 1))
    for member in (first, second):
        torch.testing.assert_close(member["gradients"], alone, rtol=1e-4, atol=1e-6)
    assert first["dropout seed"] != second["dropout seed"]


def test_only_the_leader_writes(unbroken):
    assert (unbroken / "run0" / CHECKPOINT).exists() and not (unbroken / "run1").exists()


def test_a_killed_team_resumes_under_torchrun(start_team, unbroken, own_data, tmp_path):
    run = tmp_path / "runs" / "team"
    run.mkdir(parents=True)
    (tmp_path / "runs" / "my-data").symlink_to(own_data)
    (tmp_path / "tiny.toml").write_text(TINY)
    small = ["--recipe", tmp_path / "tiny.toml", "--device", "cpu"]
    team = start_team("training", "train", "--data", own_data, "--run", run, *small)
    while not (run / CHECKPOINT).exists() and all(process.poll() is None for process in team):
        time.sleep(0.005)
    for process in team:
        process.kill()
        process.wait()
    killed = read_checkpoint(run)
    assert 0 < killed["step"] < 30

    ((program, *arguments),) = commands("GPUs and several processes")
    assert program == "torchrun"
    command = [sys.executable, "-m", "torch.distributed.run", *arguments, *small]
    subprocess.run(command, env=ENVIRONMENT, cwd=tmp_path, check=True, timeout=PATIENCE_S)
    resumed, whole = read_checkpoint(run), read_checkpoint(unbroken / "run0")
    torch.testing.assert_close(resumed["network"], whole["network"], rtol=0, atol=0)
    assert resumed["history"] == whole["history"]
