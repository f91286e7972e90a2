"""`play --cabinet`: which of the setup and the table comes when. tests/guest runs it on real lines."""

import signal
import subprocess

import pytest
from click.testing import CliRunner

from ratscrew.cabinet.shutdown import SHUT_DOWN_STATUS
from ratscrew.cli import main
from ratscrew.commands.playing import Playing
from tests.ratscrew.running import RATSCREW


def test_with_no_configuration_the_screen_asks_for_the_wiring_until_it_is_stopped(tmp_path):
    command = [
        *RATSCREW,
        "play",
        "--cabinet",
        "--config",
        tmp_path / "cabinet.toml",
        "--data",
        tmp_path / "data",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "Setup: Tap any button to begin\n" in process.stderr
        process.send_signal(signal.SIGTERM)
        assert (process.wait(60), "Traceback" in process.stderr.read()) == (0, False)
    assert not (tmp_path / "cabinet.toml").exists()


@pytest.mark.parametrize(("last", "status"), [(None, 0), ("shut down", SHUT_DOWN_STATUS)])
def test_a_table_follows_each_setup_with_the_wiring_that_was_saved(tmp_path, monkeypatch, last, status):
    path, runs, requests = tmp_path / "cabinet.toml", [], iter(["wiring", last])

    def learn_wiring(playing, path, config):
        runs.append("setup")
        path.write_text(f"[seats.{len(runs)}]")

    def table(playing, config):
        runs.append((config.pinout.seats, config.port))
        playing.shutdown.request = next(requests)

    monkeypatch.setattr(Playing, "learn_wiring", learn_wiring)
    monkeypatch.setattr(Playing, "table", table)
    result = CliRunner().invoke(main, ["play", "--cabinet", "--config", path, "--port", "9999"])
    assert (result.exit_code, runs) == (status, ["setup", ((1,), 9999), "setup", ((3,), 9999)])
