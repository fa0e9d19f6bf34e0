"""seekpane config"""

import argparse
import getpass
import signal
import sys

from app.cli.terminal import warn
from engine.base.errors import UsageError
from engine.base.text import clean, decode
from engine.config.secret import LONGEST_SECRET, Secret
from engine.config.setting import Setting
from engine.config.settings import PUBLIC_SETTINGS
from engine.config.vault import Place
from engine.core import Engine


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
        kept = await engine.editor.reset()
        warn(f"The old settings are kept as {kept}." if kept else "There were no settings.")
    elif action == "list":
        await _list(engine)
    elif secret := engine.catalog.secrets.get(key):
        await _secret(engine, action, secret, value)
    else:
        await _setting(engine, action, *engine.editor.find(key), value)
    for warning in (await engine.config.load()).warnings:
        warn(warning)
    return 0


async def _list(engine: Engine) -> None:
    settings = await engine.config.settings()
    for secret in engine.catalog.secrets.values():
        print(f"{secret.key} = {_whereabouts(secret, engine.vault.place(secret, settings))}")
    for key, setting in PUBLIC_SETTINGS.items():
        print(f"{key} = {clean(setting.show(engine.editor.value(key, settings)))}")


async def _setting(
    engine: Engine, action: str, setting: Setting, entry: str, value: str | None
) -> None:
    if action == "get":
        held = engine.editor.value(setting.key, await engine.config.settings())
        print(clean(held.get(entry) if entry else setting.show(held)))
    elif action == "set" and value is None:
        raise UsageError(f"Give a value for {setting.key}. {setting.about}")
    elif entry:
        await engine.editor.change_entry(setting.key, entry, value)
    else:
        await engine.editor.change({setting.key: value})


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
    settings = await engine.config.settings()
    place = engine.vault.place(secret, settings)
    if action == "get":
        wanted = [secret] if secret.is_address else []  # an address is shown, without its login
        address = (await engine.vault.read(wanted, settings, 30)).get(secret)
        print(secret.address(address).base if address else _whereabouts(secret, place))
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
