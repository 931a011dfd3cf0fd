"""The same results.csv, however and wherever the work was done."""

import errno
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import driving
import numpy as np
import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st

import sgen_core as sg
from sgen_core import cli
from sgen_core.sweeps import running
from sgen_core.sweeps.definition import define
from sgen_core.sweeps.samples import SampleFile

STUDY = """study = "escape"
link = "N=60&K=7,19&sigma=0.1"
trials = 300

[grid]
seed = [1, 2, 3, 4, 5, 6]
gain = [1.07, 1.15]
"""
SMALL = {
    "study": "escape",
    "link": "N=60&K=7,19&sigma=0.1",
    "trials": 30,
    "grid": {"gain": [1.04, 1.15]},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "study.toml"
    path.write_text(STUDY)
    return path


@pytest.fixture(scope="module")
def expected(study):
    sg.sweep(study, study.parent, workers=1)
    return results(study.parent)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def computed(monkeypatch):
    """The link and number of every trial that this process computes."""
    trials, compute = [], running.compute

    def counting(*arguments):
        trials.extend((arguments[-2], trial) for trial in arguments[-1])
        return compute(*arguments)

    monkeypatch.setattr(running, "compute", counting)
    return trials


def results(folder):
    return (folder / "results.csv").read_bytes()


def saved(folder):
    return sum(max(0, path.read_bytes().count(b"\n") - 1) for path in folder.glob("samples/*"))


def wait_for_samples(folder):
    deadline = time.monotonic() + 120
    while not saved(folder):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def command(study, folder):
    return [sys.executable, driving.ROOT / "app.py", "sweep", study, "-o", folder, "--workers", "1"]


def test_any_number_of_workers(study, expected, tmp_path, capsys):
    assert cli.main(["sweep", str(study), "-o", str(tmp_path), "--workers", "3"]) == 0
    assert results(tmp_path) == expected
    assert "12 points and 3,600 trials. Expect about" in capsys.readouterr().err


def test_a_dask_scheduler(study, expected, tmp_path, client):
    address = client.scheduler.address
    assert cli.main(["sweep", str(study), "-o", str(tmp_path), "--scheduler", address]) == 0
    assert results(tmp_path) == expected
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("name", ["width", "diffusion", "dimension", "lyapunov"])
def test_every_measurement_is_the_same_on_dask(name, tmp_path, client):
    study = {"study": name, "link": "N=30&K=7&phi=0.2&gain=1.5&sigma=0.01", "trials": 3}
    sg.sweep(study, tmp_path / "threads")
    sg.sweep(study, tmp_path / "dask", client=client)
    assert results(tmp_path / "dask") == results(tmp_path / "threads")


def test_a_users_function_and_own_weights_on_dask(tmp_path, client):
    def level(model, trial):
        return sg.simulate(model, 500, trial=trial).series.std()

    model = sg.CustomNetwork(J=np.eye(4, k=1) - np.eye(4, k=-3), beta=1, sigma=0.1)
    study = {"study": level, "model": model, "grid": {"beta": [0.5, 2]}}
    sg.sweep(study, tmp_path / "threads")
    sg.sweep(study, tmp_path / "dask", client=client)
    assert results(tmp_path / "dask") == results(tmp_path / "threads")


def test_a_lost_worker(study, expected, tmp_path, client):
    victim, done_then = next(iter(client.run(os.getpid).values())), []

    def lose_it():
        wait_for_samples(tmp_path)
        os.kill(victim, signal.SIGTERM)
        done_then.append(saved(tmp_path))

    losing = threading.Thread(target=lose_it)
    losing.start()
    sg.sweep(study, tmp_path, client=client)
    losing.join()
    assert done_then[0] < 3600
    assert results(tmp_path) == expected


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_resumes(study, expected, tmp_path, computed, stop, status):
    with driving.running(command(study, tmp_path), stderr=subprocess.PIPE) as process:
        wait_for_samples(tmp_path)
        with pytest.raises(ValueError, match="another sweep is writing"):
            sg.sweep(study, tmp_path)
        process.send_signal(stop)
        assert process.wait(60) == status
        assert "Traceback" not in process.stderr.read()
    kept = saved(tmp_path)
    sg.sweep(study, tmp_path)
    assert 0 < len(computed) == 3600 - kept
    assert results(tmp_path) == expected


def test_a_full_disk(study, expected, tmp_path, computed, monkeypatch, capsys):
    append, arguments = SampleFile.append, ["sweep", str(study), "-o", str(tmp_path)]

    def filling(file, trials, samples):
        append(file, trials, samples)
        if saved(tmp_path) > 500:
            os.truncate(file.path, file.path.stat().st_size - 4)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(SampleFile, "append", filling)
        with pytest.raises(SystemExit, match="2"):
            cli.main(arguments)
    assert "No space left on device. Finished trials are kept" in capsys.readouterr().err
    kept = saved(tmp_path)
    computed.clear()
    cli.main(arguments)
    assert len(computed) == 3600 - kept
    assert results(tmp_path) == expected


@settings(max_examples=15)
@given(st.floats(0, 1), st.sampled_from([b"", b"\0\0\0\n"]))
def test_samples_cut_off_anywhere(share, debris):
    with TemporaryDirectory() as name:
        sg.sweep(SMALL, name)
        whole = results(Path(name))
        for path in Path(name).glob("samples/*"):
            data = path.read_bytes()
            path.write_bytes(data[: int(share * len(data))] + debris)
        sg.sweep(SMALL, name)
        assert results(Path(name)) == whole


def test_more_trials_and_a_wider_grid_compute_only_what_is_new(tmp_path, computed):
    wider = SMALL | {"trials": 50, "grid": {"gain": [1.03, 1.04, 1.15], "seed": [1]}}
    grown, fresh = tmp_path / "grown", tmp_path / "fresh"
    sg.sweep(SMALL, grown)
    first = results(grown)
    sg.sweep(wider, grown)
    assert len(computed) == len(set(computed)) == 150
    sg.sweep(wider, fresh)
    assert results(grown) == results(fresh)
    computed.clear()
    sg.sweep(SMALL, grown)
    assert (results(grown), computed, saved(grown)) == (first, [], 150)


@pytest.mark.parametrize(
    "change", [{"link": "N=60&K=7,19&sigma=0.2"}, {"study": "width"}, {"max_steps": 100}]
)
def test_a_folder_with_another_study_is_left_alone(tmp_path, change):
    sg.sweep(SMALL, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(ValueError, match=f"different study: its {next(iter(change))} is"):
        sg.sweep(SMALL | change, tmp_path)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("results.csv", "mine", "choose another folder"),
        ("record.json", "[1]", "not the record of a sweep"),
        ("record.json", '{"format": 2}', "newer"),
    ],
)
def test_a_folder_with_other_files_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        sg.sweep(SMALL, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_check_gives_the_cost_and_writes_nothing(study, tmp_path, capsys):
    cli.main(["sweep", str(study), "-o", str(tmp_path / "out"), "--check"])
    assert "3,600 trials. Expect about" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


def test_a_worker_with_another_version_refuses():
    study = define(SMALL)
    with pytest.raises(ValueError, match="a worker has SGen Lab"):
        running.compute("0.0", study.quantity, study.options, sg.from_link(SMALL["link"]), range(1))
