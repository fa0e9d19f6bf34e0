"""Ranks passages by the words that they share with a question, with BM25."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.answers.passages import LONGEST_QUOTE, Passage, Section, passages_of, sections
from engine.answers.terms import Finder, Question, defined_name
from engine.model.page import BlockKind, Page

LIKELIEST_BLOCKS = 40  # only these are cut into passages


class Candidate(NamedTuple):
    page: int
    passage: Passage
    score: float
    # How much of the question is in it, its heading or its page's title: 1 for all of it.
    coverage: float
    lacking: float  # the share of the question's weight that its weightiest missing term has


class _Hit(NamedTuple):
    """A block that has some of the question's terms, or stands under words that do."""

    page: int
    block: int
    section: Section
    terms: list[str]
    around: frozenset[str]  # those in its heading and its term
    length: int  # in quotes


def rank(question: Question, pages: Sequence[Page], most: int) -> list[Candidate]:
    """The best passages, best first. No two of them overlap."""
    ranker = _Ranker(question, pages)
    hits = sorted(ranker.hits, key=ranker.promise, reverse=True)[:LIKELIEST_BLOCKS]
    found = (each for hit in hits for each in ranker.candidates(hit))
    kept: list[Candidate] = []
    for each in sorted(found, key=lambda each: -each.score):
        if not any(o.page == each.page and o.passage.overlaps(each.passage) for o in kept):
            kept.append(each)
        if len(kept) == most:
            break
    return kept


class _Ranker:
    def __init__(self, question: Question, pages: Sequence[Page]) -> None:
        self._question, self._pages, self._finder = question, pages, Finder(question)
        self._pairs = set(pairwise(question.terms)) if question.is_english else set()
        # A stem may end in a letter that its words lack, as "antibodi" does.
        self._phrases = {
            pair: re.compile(
                r"\b{}\w*\W{{1,2}}{}".format(*(each.removesuffix("i") for each in pair))
            )
            for pair in question.phrases
        }
        self._titles = [frozenset(self._finder.terms_in(each.title)) for each in pages]
        every = [hit for number in range(len(pages)) for hit in self._blocks_of(number)]
        self.hits = [each for each in every if each.terms or each.around]
        self._rarity = _rarities(question.terms, every)
        terms = {(e.page, e.section.term) for e in self.hits if e.section.term is not None}
        self._named = {at for at in terms if question.names(pages[at[0]].blocks[at[1]].text)}
        # Only a name such as max_connections cannot be an ordinary word of the question.
        self._defining = {
            page for page, term in self._named if "_" in defined_name(pages[page].blocks[term].text)
        }
        self._whole = sum(self._rarity.values()) or 1
        in_page: list[Counter[str]] = [Counter() for _ in pages]
        for hit in self.hits:
            in_page[hit.page].update(hit.terms)
        # A page that is about the whole question lends weight to each of its passages.
        self._page_scores = [
            self._bm25(terms, saturation=3) / 2 + 0.3 * self._weight(title)
            for terms, title in zip(in_page, self._titles, strict=True)
        ]
        self._absent = [
            1 - self._weight({*terms, *title}) / self._whole
            for terms, title in zip(in_page, self._titles, strict=True)
        ]

    def promise(self, hit: _Hit) -> float:
        """A quick estimate of the score of a block's best passage."""
        return 2 * self._weight({*hit.terms, *hit.around}) + self._page_scores[hit.page]

    def candidates(self, hit: _Hit) -> Iterator[Candidate]:
        blocks = self._pages[hit.page].blocks
        found: dict[str, list[str]] = {}  # passages overlap, so each sentence is in several
        for passage in passages_of(blocks, hit.block, hit.section):
            for each in (*passage.sentences, passage.header):
                if each not in found:
                    found[each] = self._finder.terms_in(each)
            sentences = [found[each] for each in passage.sentences]
            around = hit.around.union(found[passage.header])
            if any(sentences) or (around and not passage.start):
                score = self._score(passage, sentences, around) * self._form(hit, passage)
                known = {*self._titles[hit.page], *around}.union(*sentences)
                coverage = (self._weight(known) / self._whole + len(known) / len(self._rarity)) / 2
                coverage = coverage * _brevity(passage) - 0.2 * self._absent[hit.page]
                missing = (self._rarity[each] for each in self._rarity.keys() - known)
                lacking = max(missing, default=0) / self._whole
                score += self._page_scores[hit.page]
                yield Candidate(hit.page, passage, score, coverage, lacking)

    def _score(self, passage: Passage, sentences: list[list[str]], around: frozenset[str]) -> float:
        """Terms count for more if they are in one sentence, in order, and side by side."""
        terms = Counter(term for each in sentences for term in each)
        pairs = self._pairs.intersection(pair for each in sentences for pair in pairwise(each))
        text = "".join(passage.sentences).lower() if pairs else ""
        phrases = (pair for pair, phrase in self._phrases.items() if phrase.search(text))
        return (
            self._bm25(terms, saturation=0.8)
            + 0.7 * self._weight(around - terms.keys())
            + 0.25 * self._weight(around)
            + 0.5 * max(self._weight(set(each)) for each in sentences)
            + 0.08 * sum(map(self._weight, pairs))
            + 0.3 * sum(map(self._weight, phrases))
        )

    def _form(self, hit: _Hit, passage: Passage) -> float:
        """A factor for how much the passage looks like an answer to this kind of question."""
        question, blocks = self._question, self._pages[hit.page].blocks
        block, text = blocks[hit.block], "".join(passage.sentences).rstrip()
        words = (each for each in block.spans if re.search(r"\w\w", each.text))
        if text.endswith("?") or (block.spans and all(each.link for each in words)):
            return 0.4  # a link or a question only repeats the words
        factor = 1.0
        is_label = block.kind is BlockKind.PARAGRAPH and len(text) < 60 and not text.endswith(":")
        if block.kind is BlockKind.CODE or (is_label and passage.term is None):
            factor *= 0.8
        factor *= _brevity(passage)
        if not passage.is_whole:
            factor *= 0.9
        if question.form and question.form.search(text):
            factor *= 1.3
        if (hit.page, hit.section.term) in self._named:
            factor *= 1.2
        elif hit.section.term is not None and hit.page in self._defining:
            factor *= 0.7  # it defines something else, and only mentions what was asked for
        return factor

    def _blocks_of(self, page: int) -> Iterator[_Hit]:
        blocks, last, around = self._pages[page].blocks, Section(), frozenset[str]()
        for number, section in sections(blocks):
            if section != last:
                term = "" if section.term is None else blocks[section.term].text
                last = section
                around = frozenset(self._finder.terms_in(f"{section.heading} {term}"))
            text = blocks[number].text
            terms = self._finder.terms_in(text)
            yield _Hit(page, number, section, terms, around, 1 + len(text) // LONGEST_QUOTE)

    def _weight(self, terms: Collection[str]) -> float:
        return sum(map(self._rarity.__getitem__, terms))

    def _bm25(self, terms: Counter[str], saturation: float) -> float:
        return sum(
            self._rarity[term] * count * (saturation + 1) / (count + saturation)
            for term, count in terms.items()
        )


def _brevity(passage: Passage) -> float:
    """Code and rows may be longer than prose, and then hold a question's words by chance."""
    return float(min(1, LONGEST_QUOTE / max(passage.end - passage.start, 1)) ** 0.7)


def _rarities(terms: Sequence[str], blocks: Sequence[_Hit]) -> dict[str, float]:
    """BM25's inverse frequency. Ten more passages are assumed, so that a short page has some."""
    spread: Counter[str] = Counter()
    for block in blocks:
        for term in set(block.terms):
            spread[term] += min(block.terms.count(term), block.length)
    count = 10 + sum(each.length for each in blocks)
    return {t: math.log(1 + (count - spread[t] + 0.5) / (spread[t] + 0.5)) for t in terms}
