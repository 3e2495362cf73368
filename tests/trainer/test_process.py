"""The trainer as a real process: started, cancelled, killed and starved of disk."""

import subprocess
import sys

import psutil
import pytest

from core.labels import Task
from db import jobs
from db.jobs import State
from db.models import active_versions, list_versions
from db.review import review
from tests.support.running import FINSIEVE, eventually, finsieve
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, states
from trainer.launch import trainer_running

# The model's files are in place by then, and its row never arrives.
STALL_THE_SECOND_SAVE = """
    CREATE TRIGGER stall BEFORE INSERT ON model_versions
    WHEN (SELECT attempts FROM jobs WHERE kind = 'train') = 2
    BEGIN
        SELECT count(*)
        FROM (WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n);
    END
"""


@pytest.fixture(autouse=True)
def labels(workspace):
    add(workspace, "labels.jsonl", json_lines(ccks_records(event_examples(60))))


def trainers(workspace):
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if (process.info["cmdline"] or [""])[-1] == str(workspace.folder)
    ]


def train(workspace, epochs):
    settings = {"epochs": str(epochs), "fewest_steps": "0", "rehearsal": "false"}
    return jobs.request_training(workspace, Task.EVENTS, settings=settings, activate=True)


def finished(workspace, job_id):
    eventually(lambda: not jobs.get_job(workspace, job_id).is_open, 180)
    return jobs.get_job(workspace, job_id)


def test_a_job_survives_kills_in_mid_epoch_and_in_mid_save(workspace):
    with workspace.writing() as connection:
        connection.exec_driver_sql(STALL_THE_SECOND_SAVE)
    job_id = train(workspace, 40)
    with trainer_running(workspace):
        eventually(lambda: len(jobs.get_job(workspace, job_id).curve) >= 3, 120)
        trainers(workspace)[0].kill()
        folder = workspace.models / f"events-{jobs.get_job(workspace, job_id).key}"
        eventually(folder.exists, 120)
        trainers(workspace)[0].kill()
        assert active_versions(workspace)[Task.EVENTS].id == 3
        job = finished(workspace, job_id)
    assert (job.state, job.attempts) == (State.DONE, 3)
    epochs = [point["epoch"] for point in job.curve]
    assert epochs == sorted(set(epochs))
    assert epochs[-1] == 40
    assert [version.id for version in list_versions(workspace)] == [5, 4, 3, 2, 1]
    assert len(list(workspace.models.iterdir())) == 5
    assert not list((workspace.cache / "training").iterdir())


def test_suggesting_and_accepting_do_not_wait_for_a_training_which_can_be_cancelled(workspace):
    job_id = train(workspace, 5000)
    with trainer_running(workspace), trainer_running(workspace):
        eventually(lambda: jobs.get_job(workspace, job_id).curve, 120)
        add(workspace, "new.txt", "青岚科技收购白鹭精密，金额77亿元。")
        assert finished(workspace, jobs.request_suggestions(workspace)).state == State.DONE
        new = states(workspace)[-1]
        assert review(workspace, new, new.suggested).decided.labels == new.suggested != ()
        eventually(lambda: jobs.get_job(workspace, job_id).seconds_left)
        jobs.cancel(workspace, job_id)
        job = finished(workspace, job_id)
    assert (job.state, job.attempts) == (State.CANCELLED, 1)  # the second trainer stood by
    assert len(list_versions(workspace)) == 4
    assert not trainers(workspace)


def test_the_trainer_does_not_outlive_a_killed_command(workspace):
    command = subprocess.Popen([*FINSIEVE, "train", "events", "--set", "epochs=5000"])
    eventually(lambda: trainers(workspace))
    command.kill()
    command.wait()
    eventually(lambda: not trainers(workspace), 20)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_full_disk_fails_the_job_with_its_reason(workspace):
    import resource

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    settings = ["--set=epochs=1", "--set=fewest_steps=0", "--set=width=128"]
    encoder = active_versions(workspace)[Task.EVENTS].model.manifest.members[0].encoder.name
    failed = finsieve(
        "train", "events", "--encoder", encoder, *settings, status=1, preexec_fn=no_room
    )
    assert "File too large" in failed.stderr
    assert active_versions(workspace)[Task.EVENTS].id == 3
    assert not list((workspace.cache / "training").iterdir())
