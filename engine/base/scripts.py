"""Scripts that put no spaces between words, as character classes for regular expressions.

The search index splits text by `UNSPACED`, so a change to a range needs a step in the schema.
"""

_CHINESE_JAPANESE = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af"  # kana and Han characters
_KOREAN = "\uac00-\ud7a3"  # it has spaces, but none inside a compound
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer

CJK = f"[{_CHINESE_JAPANESE}{_KOREAN}]"
WITHOUT_SPACES = f"[{_CHINESE_JAPANESE}{_SOUTHEAST_ASIAN}]"  # for counting words: not Korean
UNSPACED = f"[{_CHINESE_JAPANESE}{_SOUTHEAST_ASIAN}{_KOREAN}]"
