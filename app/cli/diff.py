"""seekpane diff"""

import argparse
import contextlib

from app.cli.replies import declare_backend_and_format
from app.cli.terminal import STANDARD_INPUT, read_input, warn
from engine.base.errors import UsageError
from engine.core import Engine
from engine.diagnosis.classify import (
    LARGEST_FILE,
    SAVE_LESS,
    UnknownBackend,
    classify_bytes,
    of_another_site,
)
from engine.formats import structured
from engine.workbench.comparing import SAME, compare, in_brief
from engine.workbench.reply import reply_of


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the earlier reply: any file that classify takes")
    parser.add_argument("b", metavar="B", help="the later one")
    declare_backend_and_format(parser)


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.a == arguments.b == STANDARD_INPUT:
        raise UsageError("Only one of the two can be standard input. Save the other to a file.")
    files = [read_input(each, LARGEST_FILE, SAVE_LESS) for each in (arguments.a, arguments.b)]
    imported = {}
    for number, file in enumerate(files):
        with contextlib.suppress(UnknownBackend):
            imported[number] = classify_bytes(*file, engine.catalog, arguments.backend)
    # A reply that has changed past recognition is taken to be from the other's backend.
    backend = next((each.attempts[-1].backend for each in imported.values()), "")
    replies = []
    for number, file in enumerate(files):
        if number not in imported and backend in engine.catalog:
            imported[number] = classify_bytes(*file, engine.catalog, backend)
        attempts = (imported.get(number) or of_another_site(*file)).attempts
        if len(attempts) > 1:
            warn(f"{file[0]} holds {len(attempts)} replies. Its last is compared.")
        replies.append(reply_of(attempts[-1]))
    changes = compare(*replies)
    if arguments.format == "json":
        listed = [{"topic": each.topic, "kind": each.kind, "text": each.text} for each in changes]
        print(structured.document(same=not changes, changes=listed), end="")
        return 0
    for letter, (name, _), reply in zip("AB", files, replies, strict=True):
        print(f"{letter}  {name}: {reply.verdict} ({reply.backend.strip('()')}, rule {reply.rule})")
    topic = ""
    for change in in_brief(changes):
        if change.topic != topic:
            topic = change.topic
            print(f"\n{topic.capitalize()}")
        print(f"  {change.kind:<8} {change.text}")
    if not changes:
        print(f"\n{SAME}")
    return 0
