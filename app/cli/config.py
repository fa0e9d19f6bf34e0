"""seekpane config"""

import argparse
import getpass
import signal
import sys
from collections.abc import Mapping

from app.cli.terminal import warn
from engine.addresses import parse_searxng
from engine.core import Engine
from engine.errors import UsageError
from engine.folders import expanded
from engine.secrets import LONGEST_SECRET, Place
from engine.settings import SETTINGS, Setting
from engine.setup import SEARXNG_URL, SECRETS, Secret
from engine.text import clean, decode

_PUBLIC = {key: setting for key, setting in SETTINGS.items() if setting.label}


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=("list", "get", "set", "unset", "reset"))
    add("key", nargs="?", metavar="KEY", help="from `config list`; KEY.NAME for one of a table")
    add("value", nargs="?", metavar="VALUE", help="secrets come from a prompt or standard input")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    action, key, value = arguments.action, arguments.key, arguments.value
    if (action in ("list", "reset")) != (key is None) or (value is not None and action != "set"):
        raise UsageError("Use config list, get KEY, set KEY [VALUE], unset KEY or reset.")
    if action == "reset":
        kept = engine.settings_file.reset()
        warn(f"The old settings are kept as {kept}." if kept else "There were no settings.")
    elif action == "list":
        settings = await engine.settings()
        for secret in SECRETS.values():
            place = engine.vault.place(secret, settings)
            print(f"{secret.key} = {_whereabouts(secret, place)}")
        for setting in _PUBLIC.values():
            print(f"{setting.key} = {clean(setting.show(settings))}")
    elif key in SECRETS:
        await _secret(engine, action, SECRETS[key], value)
    else:
        key, _, name = key.partition(".")
        if key not in _PUBLIC or (name and not isinstance(_PUBLIC[key].default, Mapping)):
            known = ", ".join([*SECRETS, *_PUBLIC])
            raise UsageError(f"There is no setting “{arguments.key}”. Choose from: {known}.")
        await _setting(engine, action, _PUBLIC[key], name, value)
    return 0


async def _setting(
    engine: Engine, action: str, setting: Setting, name: str, value: str | None
) -> None:
    if action == "get":
        settings = await engine.settings()
        table = getattr(settings, setting.attribute)
        print(clean(table.get(setting.check_name(name)) if name else setting.show(settings)))
    elif action == "set" and value is None:
        raise UsageError(f"Give a value for {setting.key}. {setting.about}")
    elif setting.key == "ca-file" and value:
        if not (file := expanded(value).absolute()).is_file():
            raise UsageError(f"There is no file {file}. Name a PEM certificate.")
        engine.settings_file.change({setting.key: str(file)})  # the window runs in another folder
    elif name:
        engine.settings_file.set_entry(setting.key, name, value)
    else:
        engine.settings_file.change({setting.key: value})


async def _secret(engine: Engine, action: str, secret: Secret, value: str | None) -> None:
    if value is not None:
        raise UsageError(
            f"Other programs and your shell's history can see an argument. Run `seekpane config "
            f"set {secret.key}` alone, and give it at the prompt or on standard input."
        )
    if action == "set":
        stored = await engine.vault.store(secret, _prompt(secret))
        warn(f"The {secret.label} is stored in the {stored}.")
    elif action == "unset":
        await engine.vault.remove(secret)
    settings = await engine.settings()
    place = engine.vault.place(secret, settings)
    if action == "get":
        wanted = [secret] if secret is SEARXNG_URL else []  # only its host is no secret
        address = (await engine.vault.read(wanted, settings, 30)).get(SEARXNG_URL)
        print(parse_searxng(address).base if wanted and address else _whereabouts(secret, place))
    elif place is Place.ENVIRONMENT:
        warn(f"{secret.variable} is set, and overrides it.")


def _whereabouts(secret: Secret, place: Place | None) -> str:
    if place is Place.ENVIRONMENT:
        return f"(set by {secret.variable})"
    return f"(set, in the {place})" if place else "(not set)"


def _prompt(secret: Secret) -> str:
    if not sys.stdin.isatty():
        return decode(sys.stdin.buffer.read(LONGEST_SECRET * 8))
    # asyncio's own handler would only take note of Ctrl+C, and the prompt would go on waiting.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return getpass.getpass(f"{secret.label}: ")
    except EOFError:
        return ""
    finally:
        signal.signal(signal.SIGINT, handler)
