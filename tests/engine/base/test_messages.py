import ast
import pickle
import re
import zlib

import pytest

from engine.base import remedies
from engine.base.errors import UsageError
from engine.base.messages import Message, in_window, remedies_of
from engine.model.outcome import Attempt, Outcome
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.net.mask import Mask
from engine.store.packing import pack_outcome, unpack_outcome
from tests.support.services import ROOT

COMMAND_LINE = re.compile(r"`seekpane [a-z]|[\s`]--[a-z]{2}|`curl ")
KEY = Message("It needs a key.", remedies.by_setting("Add it", "brave-api-key"))
# These make command lines for other programs.
COMMAND_MAKERS = ("android.py", "curl.py", "mcp_clients.py")


def sentences(path):
    """The file's strings, without its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
    constants = (each for each in nodes if isinstance(each, ast.Constant))
    return [e.value for e in constants if isinstance(e.value, str) and e not in docstrings]


def stored(remedy):
    attempt = Attempt("brave", None, Reading(Verdict.RESTING, "resting", "It rests.", remedy))
    return pack_outcome(Outcome(Query("a"), "auto", (attempt,)))


def test_each_front_door_words_a_remedy_in_its_own_way():
    assert KEY == "It needs a key. Add it with `seekpane config set brave-api-key`."
    assert in_window(KEY) == "It needs a key. Add it in Settings."
    assert [each.setting for each in remedies_of(KEY)] == ["brave-api-key"]


def test_words_of_others_that_look_like_a_remedy_stay_as_they_are():
    assert in_window(Message("It says: use `--try-now`.")) == "It says: use `--try-now`."


def test_only_remedies_name_a_flag_or_a_command():
    for path in (*(ROOT / "engine").rglob("*.py"), *(ROOT / "ui").rglob("*.py")):
        if path.name not in ("remedies.py", *COMMAND_MAKERS):
            assert not list(filter(COMMAND_LINE.search, sentences(path))), path


def test_no_remedy_names_a_flag_or_a_command_in_the_window():
    made = [KEY, remedies.switch_on("it"), remedies.accept_terms("a"), remedies.list_them("saved")]
    for message in (*made, *(e for e in vars(remedies).values() if isinstance(e, Message))):
        assert not re.search("`|--", in_window(message))


@pytest.mark.parametrize(
    "carry",
    [
        lambda message: str(UsageError(message)),
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: unpack_outcome(stored(message)).attempts[0].reading.remedy,
    ],
    ids=["an error", "the worker", "history"],
)
def test_a_message_keeps_its_remedies_on_its_way(carry):
    assert (carry(KEY), carry(KEY).parts) == (KEY, KEY.parts)


def test_a_secret_is_masked_in_both_wordings():
    masked = Mask(["hunter2-secret"]).value(Message("It says hunter2-secret.", KEY))
    assert "hunter2" not in masked + in_window(masked)
    assert remedies_of(masked) == remedies_of(KEY)


def test_a_remedy_stored_as_text_opens_and_its_flag_stays_out_of_the_window():
    record = zlib.decompress(stored(remedies.TRY_NOW)).replace(b"remedy_parts", b"unknown")
    message = unpack_outcome(zlib.compress(record)).attempts[0].reading.message
    assert message == "It rests. Wait, use `--try-now`, or use another backend."
    assert in_window(message) == "It rests."
