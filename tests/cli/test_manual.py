from dataclasses import fields

import typer

from cli.main import app
from tests.support.running import ROOT
from trainer.recipes import Recipe


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if f"`finsieve {name}" not in manual] == []


def test_every_training_setting_is_in_the_manual():
    manual = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    assert [one.name for one in fields(Recipe) if f"`{one.name}`" not in manual] == ["part"]
