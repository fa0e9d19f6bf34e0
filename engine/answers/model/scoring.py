"""Scores passages with the model. It stays loaded for as long as the worker runs."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from engine.answers.model.files import TOKENIZER, WEIGHTS, BadFile, damage_report
from engine.answers.model.wordpiece import WordPiece
from engine.base.files import file_stamps

QUESTION_TOKENS, PASSAGE_TOKENS = 48, 160  # the rest is not read, which bounds the time
REMEMBERED_SCORES = 2000


class Scorer:
    def __init__(self, folder: Path) -> None:
        """Raises BadFile."""
        vocabulary, weights = TOKENIZER.read(folder), WEIGHTS.read(folder)
        # OpenBLAS reads this as it loads. Its threads wait by spinning, so beside a busy window
        # several are slower than one.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from engine.answers.model.bert import Bert

        self._tokens, self._bert = WordPiece(vocabulary), Bert(weights)
        self._known: dict[tuple[str, str], float] = {}

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """From about -11 to 11. Pages are ranked again as more arrive, so scores are remembered."""
        if len(self._known) > REMEMBERED_SCORES:
            self._known.clear()
        if new := [each for each in dict.fromkeys(passages) if (question, each) not in self._known]:
            tokens = self._tokens
            asked = [tokens.start, *tokens.encode(question)[:QUESTION_TOKENS], tokens.separator]
            encoded = [[*tokens.encode(each)[:PASSAGE_TOKENS], tokens.separator] for each in new]
            for passage, score in zip(new, self._bert.scores(asked, encoded), strict=True):
                self._known[question, passage] = score
        return [self._known[question, each] for each in passages]


def scorer_for(folder: Path) -> Scorer | str:
    """The model, or a message on why it cannot be used. It loads again if its files change."""
    return _loaded(folder, tuple(file_stamps(folder, ".json", ".safetensors").items()))


@functools.lru_cache(maxsize=1)
def _loaded(folder: Path, _stamps: object) -> Scorer | str:
    try:
        return Scorer(folder)
    except BadFile as error:
        return damage_report(error)
    except (ImportError, RuntimeError):  # numpy refuses to load on a processor that is too old
        return "The model cannot run, because numpy does not load here. Quotes are ranked by words."
