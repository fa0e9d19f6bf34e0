"""The words of a question or a passage, as they are compared."""

import functools
import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import snowballstemmer

from engine.answers.forms import answer_form
from engine.base.folding import without_accents
from engine.base.scripts import CJK, UNSPACED
from engine.base.text import clean

_ENGLISH_STOP_WORDS = frozenset(
    "a about all also an and any are as at be been being by can could did do does for from had has "
    "have he her his how i if in into is it its many may me might much must my of on one or our s "
    "she should so some than that the their them there these they this those to vs was we were "
    "what when where which who whom whose why will with would you your".split()
)
# Articles, short prepositions and question words of German, French, Spanish, Italian, Portuguese,
# Dutch, Russian and Arabic, without their accents. None is a common English word.
_OTHER_STOP_WORDS = frozenset(
    "der das den dem ein eine einen und ist sind wie wer wen wann warum wo welche welcher welches "
    "welchem welchen viele wurde wurden von zu im mit auf fur ich le la les une du des est que "
    "quel quelle quels qui combien pourquoi el los las una del en es son cual cuales cuando cuanto "
    "cuantos cuantas donde quien como por para con se de al fue il che di da um uma qual quando "
    "onde het een van hoe wat waar что как кто где когда какой какая какие каком какое сколько "
    "почему в на с и по для из был была было были ما ماذا من متى اين كيف كم هل هو هي في التي "
    "الذي على عن الى كان".split()
)
_ENGLISH_ONLY = frozenset(
    "the what which who how why when where is are does did of to can with and for".split()
)
# In "git clean -fdx" or "tar -x" the dash begins an option, so only `-word` at the end is left out.
_OPERATOR = re.compile(r"(?<!\S)(?:-[^\W\d]{5,}(?=\s*$|\s+-)|!\w+|(?:site|filetype|inurl):\S+)")
_WORD = re.compile(rf"{UNSPACED}+|[a-z]{{4,}}(?=\d)|(?:(?!{UNSPACED})[^\W_]|[\u0900-\u0dff])+")
_ASCII_WORD = re.compile("[a-z]{4,}|[a-z0-9]+")  # "covid19" is two words, and "h1n1" one
_ASKS = re.compile(
    r"(?i)\W*(how|what|when|where|which|who|why|is|are|can|does|do|should|wie|was|warum|wann|wer"
    r"|comment|pourquoi|quel\w*|cómo|qué|cuál|por qué|como|как|что|почему)\b"
)
_DEFAULT_VALUE = re.compile(r"(?i)\bdefault (?:value|setting)s?\b")  # a manual says "the default"
_STEMMER = snowballstemmer.stemmer("english")
# What people ask, and what a manual says for the same thing.
_SAME = (
    "delete remove erase",
    "enable activate",
    "disable deactivate",
    "maximum max limit largest",
    "minimum min smallest",
    "folder directory",
    "show display print",
    "create make generate",
    "change modify alter",
    "stop cancel abort",
    "need require",
    "allow permit",
    "run execute",
    "undo revert",
    "save store keep",
    "start begin launch",
    "find search",
    "use usage",
)
_SYNONYMS = {
    stem: stems
    for group in _SAME
    for stems in [_STEMMER.stemWords(group.split())]
    for stem in stems
}
RUN = 4  # characters; runs of them match the forms of a word in any language


class Question(NamedTuple):
    text: str  # without search operators
    terms: tuple[str, ...]
    is_english: bool
    phrases: tuple[tuple[str, str], ...]  # English terms that it has side by side
    form: re.Pattern[str] | None  # finds what its answer looks like, such as a count or a date

    def names(self, term: str) -> bool:
        return defined_name(term) in re.findall(r"\w+", self.text.lower())


def defined_name(term: str) -> str:
    """What a manual's term defines: "run" for `subprocess.run(args)`."""
    return "".join(re.findall(r"\w+", term.partition("(")[0].lower())[-1:])


def reads_as_question(typed: str) -> bool:
    words = typed.split()
    return typed.rstrip().endswith(("?", "？", "؟")) or (
        len(words) > 2 and bool(_ASKS.match(typed))
    )


def read_question(typed: str) -> Question:
    text = " ".join(_OPERATOR.sub("", typed[:500]).split())
    words = _words(_DEFAULT_VALUE.sub("default", text))
    foreign = sum(each in _OTHER_STOP_WORDS or not each.isascii() for each in words)
    english = foreign <= sum(each in _ENGLISH_ONLY for each in words)
    unwanted = _ENGLISH_STOP_WORDS if english else _OTHER_STOP_WORDS
    telling = [each for each in words if each not in unwanted] or words
    terms = [term for each in telling for term in _terms_of_word(each, english)]
    pairs = (each for each in pairwise(words) if english and unwanted.isdisjoint(each))
    phrases = tuple((_STEMMER.stemWord(a), _STEMMER.stemWord(b)) for a, b in pairs)
    return Question(text, tuple(dict.fromkeys(terms)), english, phrases, answer_form(text))


def telling_words(typed: str) -> list[str]:
    """A query's words without operators and stop words. An English one loses its ending."""
    question = read_question(clean(typed))
    unwanted = _ENGLISH_STOP_WORDS if question.is_english else _OTHER_STOP_WORDS
    words = [each for each in question.text.split() if not unwanted.issuperset(_words(each))]
    if not question.is_english:
        return words
    bare = [re.sub(r"^\W+|\W+$", "", each.lower()) for each in words]
    # This runs on any thread, so it has a stemmer of its own.
    stems = snowballstemmer.stemmer("english").stemWords(bare)
    # A stem such as "librari" is not the beginning of "library".
    starts = [stem.removesuffix("i") for stem in stems]
    return [
        start if len(start) > 3 and word.startswith(start) else word
        for word, start in zip(bare, starts, strict=True)
    ]


class Finder:
    """Finds a question's terms in texts. It looks at each distinct word only once."""

    def __init__(self, question: Question) -> None:
        self._is_english = question.is_english
        self._wanted = {term: term for term in question.terms}
        if question.is_english:
            for term in question.terms:
                for other in _SYNONYMS.get(term, ()):
                    self._wanted.setdefault(other, term)
        self._long: dict[str, list[str]] = {}  # by their first letters
        for term in question.terms if question.is_english else ():
            if len(term) >= 6 and term.isalpha():
                self._long.setdefault(term[:3], []).append(term)
        self._seen: set[str] = set()
        self._matching: dict[str, list[str]] = {}

    def terms_in(self, text: str) -> list[str]:
        """In their order, and as often as they occur."""
        words, matching = _words(text), self._matching
        for word in set(words) - self._seen:
            self._seen.add(word)
            terms = _terms_of_word(word, self._is_english)
            if found := [self._wanted[each] for each in terms if each in self._wanted]:
                matching[word] = found
            elif word[:3] in self._long:
                matching[word] = [
                    each for each in self._long[word[:3]] if _is_close(each, terms[0])
                ]
        return [term for word in words if word in matching for term in matching[word]]


def _is_close(term: str, stem: str) -> bool:
    """ "postgres" finds "postgresql", and a long word is found although it is mistyped."""
    if stem.startswith(term):
        return True
    return (
        len(term) > 7
        and abs(len(term) - len(stem)) < 2
        and SequenceMatcher(None, term, stem).ratio() > 0.87
    )


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(without_accents(text))


@functools.lru_cache(maxsize=50_000)
def _terms_of_word(word: str, is_english: bool) -> tuple[str, ...]:
    if is_english:
        return (str(_STEMMER.stemWord(word)),)
    if re.match(CJK, word):
        return (*word, *map("".join, pairwise(word)))
    marked = word if re.match(UNSPACED, word) else f" {word} "
    size = 3 if re.match(UNSPACED, word) else RUN
    return tuple(marked[at : at + size] for at in range(max(1, len(marked) - size + 1)))
