"""`--ray`, installed from the wheel, on real clusters that keep to loopback."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from sqlalchemy import func, select

from benchmarks.ray_nodes import EQUAL_PRIORITY, predicting, titled, two_nodes
from core.labels import Task
from core.models.predictor import Predictor, Query
from db import jobs
from db.models import active_versions, list_versions
from db.tables import suggestions
from tests.support.running import ROOT, eventually, finsieve, free_port
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, states
from tests.support.wheel import installed_wheel
from trainer.cluster_shares import share_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's process titles")

SLOW = 240  # seconds, for nodes that compile their models on a busy machine

# Like another machine, a node can open neither the workspaces nor the tiny models.
ELSEWHERE = """
import sys

def refuse(event, arguments):
    if event == "open" and str(arguments[0]).startswith({hidden!r}):
        raise FileNotFoundError(arguments[0])

sys.addaudithook(refuse)
"""


@pytest.fixture(scope="module")
def cluster(tiny, tmp_path_factory):
    site = tmp_path_factory.mktemp("node")
    hidden = (str(tiny), str(tmp_path_factory.getbasetemp() / "test_"))
    (site / "sitecustomize.py").write_text(ELSEWHERE.format(hidden=hidden))
    plain = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    # With no compiled graphs of their own, the nodes need every file of the models.
    bare = {"PYTHONPATH": str(site), "FINSIEVE_CACHE": str(site / "cache")}
    with pytest.MonkeyPatch.context() as patch, two_nodes(plain | bare) as nodes:
        for name, value in (nodes.token | {"PYTHONPATH": str(installed_wheel().site)}).items():
            patch.setenv(name, value)
        yield nodes


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start the installed command."""
    monkeypatch.setenv("PYTHONPATH", str(installed_wheel().site))
    started = []

    def run(*arguments):
        command = [*installed_wheel().command, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=os.environ | EQUAL_PRIORITY))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def sentences(count):
    return json_lines(ccks_records(event_examples(count), labelled=False))


def suggested(workspace):
    with workspace.reading() as connection:
        return connection.scalar(select(func.count(suggestions.c.passage_id.distinct())))


def test_results_equal_those_of_one_process_after_a_worker_is_killed(
    cluster, tuned_encoder, start, tmp_path
):
    (tmp_path / "a.jsonl").write_text(sentences(2000), encoding="utf-8")
    extract = ("extract", "a.jsonl", "--format=events-csv", "-o")
    assert start(*extract, "alone.csv").wait() == 0
    running = start(*extract, "ray.csv", "--ray", cluster.address)
    first, second = eventually(
        lambda: len(both := predicting(cluster.process.pid)) == 2 and both, SLOW
    )
    assert first.ppid() != second.ppid()  # each node has one
    first.kill()
    assert running.wait(SLOW) == 0
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    assert (tmp_path / "ray.csv").read_bytes().count(b",trigger,") > 1700


def test_a_retrain_takes_its_parents_tuned_encoder_along(
    cluster, workspace, tuned_encoder, retrained, monkeypatch
):
    add(workspace, "a.jsonl", json_lines(ccks_records(event_examples(20))))
    monkeypatch.setenv("FINSIEVE_THREADS", "1")
    settings = {"epochs": "1", "fewest_steps": "0", "rehearsal": "false"}
    as_task = retrained(settings=settings, ray=cluster.address)
    assert as_task.model.digest == retrained(settings=settings).model.digest
    (encoder,) = {member.encoder for member in as_task.model.manifest.members}
    assert encoder.tuned and any((as_task.model.path / encoder.folder_name).iterdir())


def test_members_trained_as_tasks_equal_those_trained_in_turn_though_one_is_killed(
    cluster, workspace, start, tiny, retrained, monkeypatch
):
    add(workspace, "a.jsonl", json_lines(ccks_records(event_examples(40))))
    settings = {"members": "2", "width": "32", "epochs": "2", "fewest_steps": "0"}
    changes = [f"--set={name}={value}" for name, value in settings.items()]
    options = ("--recipe=full", "--encoder", tiny / "encoder", "--ray", cluster.address)
    running = start("train", "events", *changes, *options)
    nodes = cluster.process.pid
    eventually(lambda: len(both := titled(nodes, "_train_one")) == 2 and both, SLOW)[0].kill()
    assert running.wait(SLOW) == 0
    as_tasks, curve = list_versions(workspace)[0], jobs.last_training(workspace, Task.EVENTS).curve
    monkeypatch.setenv("FINSIEVE_THREADS", "1")
    in_turn = retrained(recipe="full", settings=settings, encoders=[str(tiny / "encoder")])
    assert as_tasks.model.digest == in_turn.model.digest  # which covers the tuned encoders' too
    assert all(Path(one.encoder.name).is_dir() for one in as_tasks.model.manifest.members)
    assert sorted((p["member"], p["epoch"]) for p in curve) == [(1, 1), (1, 2), (2, 1), (2, 2)]


def test_suggesting_can_be_cancelled_and_resumed_and_outlives_a_node(cluster, workspace, start):
    add(workspace, "a.jsonl", sentences(5000))
    running = start("suggest", "--ray", cluster.address)
    eventually(lambda: suggested(workspace), SLOW)
    assert predicting(cluster.process.pid)  # and not the plain job that the import asked for
    running.send_signal(signal.SIGINT)
    running.wait(60)
    eventually(lambda: not titled(cluster.process.pid, "_Copy"))
    before = suggested(workspace)
    assert before < 5000

    running = start("suggest", "--ray", cluster.address)
    eventually(
        lambda: suggested(workspace) > before and len(predicting(cluster.process.pid)) == 2, SLOW
    )
    cluster.kill_second()
    assert running.wait(SLOW) == 0
    ended = [job for job in jobs.recent_jobs(workspace, jobs.Kind.SUGGEST, 9) if job.options]
    assert [job.state for job in ended] == [jobs.State.DONE, jobs.State.CANCELLED]
    assert ended[0].message.values["count"] >= 5000 - before
    stored = states(workspace)
    alone = Predictor.load([active_versions(workspace)[Task.EVENTS].model])
    expected = alone.predict([Query(state.text) for state in stored])
    assert [list(state.suggested) for state in stored] == [e[Task.EVENTS].labels for e in expected]


def test_a_local_cluster_keeps_to_this_machine_and_leaves_nothing(workspace, start, tmp_path):
    (tmp_path / "a.jsonl").write_text(sentences(500), encoding="utf-8")
    running = start("extract", "a.jsonl", "--format=ccks", "-o", "out", "--ray", "local")
    eventually(lambda: predicting(running.pid), SLOW)
    (raylet,), family, ends = titled(running.pid, "raylet/raylet"), titled(running.pid, ""), set()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            ends |= {end.ip for one in process.net_connections() for end in one[3:5] if end}
    assert {ip.removeprefix("::ffff:") for ip in ends} - {"::1"} == {"127.0.0.1"}
    assert not titled(running.pid, "dashboard.py")  # it would ask cloud metadata addresses
    settings = raylet.environ()
    assert (settings["RAY_AUTH_MODE"], settings["RAY_USAGE_STATS_ENABLED"]) == ("token", "0")
    (folder,) = [one.split("=")[1] for one in raylet.cmdline() if one.startswith("--temp_dir=")]
    assert running.wait(SLOW) == 0
    assert (tmp_path / "out").read_bytes().count(b"\n") == 500
    assert not Path(folder).exists()
    assert psutil.wait_procs(family, 10)[1] == []


def test_a_bad_address_gives_one_line(workspace):
    for command, address, words in [
        (("extract", "a.txt"), "ray://127.0.0.1:10001", "HOST:PORT"),
        (("suggest",), "", "HOST:PORT"),
        (("train", "events"), f"127.0.0.1:{free_port()}", "Nothing answers"),
    ]:
        assert words in finsieve(*command, "--ray", address, status=1).stderr.splitlines()[-1]


def test_only_the_option_needs_ray(workspace, tmp_path):
    program = "import sys; sys.modules['ray'] = None; from cli.main import run; run()"
    options = {"command": [sys.executable, "-c", program], "cwd": ROOT}
    (file := tmp_path / "a.jsonl").write_text(sentences(1), encoding="utf-8")
    assert "trigger" in finsieve("extract", file, **options).stdout
    refused = finsieve("extract", file, "--ray=local", status=1, **options)
    assert refused.stderr == '--ray needs Ray. Run in the clone: pip install ".[ray]"\n'


@pytest.mark.parametrize(
    ("nodes", "cpus_gpus_copies"),
    [
        ([{"CPU": 16}, {"CPU": 8}, {}], (4, 0, 6)),
        ([{"CPU": 6}, {"CPU": 8}], (2, 0, 7)),
        ([{"CPU": 64}, {"CPU": 4, "GPU": 2}, {"CPU": 16, "GPU": 1}], (2, 1, 3)),
        ([{}], (4, 0, 1)),
    ],
)
def test_a_cluster_is_shared_out_by_gpus_or_else_by_cpu_groups(nodes, cpus_gpus_copies):
    assert share_of(nodes, 4) == cpus_gpus_copies
