"""Trainers in folders of their own, which share only a database and a model folder."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

import psutil

from core.labels import Task
from core.models.networks.encoder import load_exactly
from core.progress import silent
from db import jobs
from db.link import Link
from db.models import active_versions
from db.moving import connect, move
from db.trainers import running_trainer
from db.workspace import Workspace
from tests.support.running import FINSIEVE, eventually, finsieve
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.servers import drop_connections
from tests.support.stored import add, states
from trainer.launch import trainer_running


@contextmanager
def machine(folder, link):
    connect(folder, link)
    with subprocess.Popen([*FINSIEVE, "trainer", "--workspace", folder]) as process:
        try:
            yield process
        finally:
            process.kill()


def test_one_remote_trainer_works_and_another_takes_over(
    workspace, tuned_encoder, postgres, tmp_path, monkeypatch
):
    link = Link(postgres, tmp_path / "shared")
    add(workspace, "labels.jsonl", json_lines(ccks_records(event_examples(60))))
    move(workspace.folder, link)
    shutil.rmtree(workspace.models)
    app, mounted = Workspace(workspace.folder), Link(postgres, tmp_path / "mounted-elsewhere")
    mounted.models.symlink_to(link.models)
    settings = {"epochs": "30", "fewest_steps": "0", "rehearsal": "false"}
    job_id = jobs.request_training(app, Task.EVENTS, settings=settings, activate=True)
    monkeypatch.setenv("FINSIEVE_NO_TRAINER", "1")

    with trainer_running(app):
        assert "No trainer is running." in finsieve("status").stdout
        with machine(tmp_path / "first", mounted) as first:
            eventually(lambda: running_trainer(app))
            with machine(tmp_path / "second", mounted) as second:
                eventually(lambda: jobs.get_job(app, job_id).curve, 120)
                assert not (tmp_path / "second/cache/training").exists()
                first.kill()
                eventually(lambda: not jobs.open_jobs(app), 180)
                status = json.loads(finsieve("status", "--json").stdout)
                assert status["trainer"]["host"] == socket.gethostname()

                (child,) = psutil.Process(second.pid).children()
                assert child.cmdline()[-1] == str(tmp_path / "second")
                drop_connections(app)
                eventually(lambda: not child.is_running())
                add(app, "new.txt", "青岚科技收购白鹭精密，金额77亿元。")
                eventually(lambda: states(app)[-1].model_version_id)
    eventually(lambda: running_trainer(app) is None)

    job, active = jobs.get_job(app, job_id), active_versions(app)[Task.EVENTS]
    assert (job.state, job.attempts) == (jobs.State.DONE, 2)
    assert [point["epoch"] for point in job.curve] == list(range(1, 31))
    assert (active.id, active.model.path.parent, active.pruned) == (5, link.models, False)
    assert {one.model_version_id for one in states(app)} == {5}
    assert not (app.logs / "trainer.log").exists()

    mounted.models.unlink()
    member = active.model.manifest.members[0]
    assert load_exactly(member.encoder, silent).spec.name.startswith(str(active.model.path))
