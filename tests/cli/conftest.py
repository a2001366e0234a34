import pytest

from tests.support.screens import Screens


@pytest.fixture
def cli(machine, monkeypatch, capsys):
    return Screens(machine, monkeypatch, capsys)
