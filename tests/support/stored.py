"""Fill a workspace, and read back what it holds, without starting a process."""

import csv
import json

from core.formats.source import Reading, Source
from core.labels import Task
from core.progress import silent
from db.event_types import load_schema
from db.exporting import export
from db.importing import import_file
from db.states import states_where
from trainer.suggesting import Suggester


def add(workspace, name, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return import_file(workspace, Source(name, data), Reading(load_schema(workspace), **options))


def suggest(workspace):
    Suggester(workspace).run(silent)


def states(workspace, task=Task.EVENTS):
    with workspace.reading() as connection:
        return states_where(connection, task)


def exported(workspace, format_name, **options):
    path = workspace.folder.parent / f"exported-{format_name}"
    export(workspace, format_name, path, **options)
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def json_records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
