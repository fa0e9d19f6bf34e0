"""Made-up text to fill a database with, and words to look for in it."""

import itertools
import random


def made_up_text():
    """The words, commonest first, and a function that gives a phrase of so many."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=6)) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))  # Zipf

    def phrase(length):
        return " ".join(chance.choices(words, cum_weights=weights, k=length))

    return words, phrase


def look_ups(words):
    return "e", "et", words[0][:3], words[0], f"{words[1]} {words[2]}", words[-1], "absent", "++"
