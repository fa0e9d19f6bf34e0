import argparse
from importlib import import_module

import pytest

from app import cli as command_line

REQUIRED = {"search": "a", "read": "a", "classify": "a", "replay": "a", "config": "list"}
REQUIRED |= {"ask": "a", "diff": "a b", "screenshot": "--out 1"}


def options_with_values(command):
    parser = argparse.ArgumentParser()
    import_module(f"app.cli.{command}").declare(parser)
    return [each for each in parser._actions if each.option_strings and each.nargs != 0]


@pytest.mark.parametrize("command", command_line.COMMANDS)
def test_every_option_that_is_repeated_is_kept_each_time_or_refused(command, capsys):
    for option in options_with_values(command):
        flag, values = option.option_strings[0], list(option.choices or "12")[:2]
        words = [command, *REQUIRED.get(command, "").split(), flag, values[0], flag, values[1]]
        try:
            kept = getattr(command_line._parse(words)[1], option.dest)
        except SystemExit as refusal:
            assert refusal.code == 2
            assert f"{flag}: was given more than once" in capsys.readouterr().err
        else:
            assert isinstance(kept, list) and list(map(str, kept)) == values, flag


def test_two_links_are_refused_and_neither_is_opened(adb, cli):
    phone = adb.attach()
    done = cli("push", "--url", "https://a.example/", "--url=https://b.example/")
    assert (done.returncode, phone.opened) == (2, [])
    assert "--url: was given more than once" in done.stderr


def test_saying_the_same_thing_twice_is_no_conflict():
    words = "search --fresh -n 3 a --fresh -n3 b -- -n 4".split()
    arguments = command_line._parse(words)[1]
    assert (arguments.n, arguments.fresh, arguments.query) == (3, True, ["a", "b", "-n", "4"])
