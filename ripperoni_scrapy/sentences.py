"""Tell a sentence from a label, in scripts with and without spaces."""

import re

_STOPS = (".", "!", "?", "。", "！", "？", "؟", "।")
_AFTER_THE_STOP = "\"'”“’»)]」』）*_ \t\r\n\xa0"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")


def ends_sentence(text: str) -> bool:
    """Return whether the text ends in a stop, which closing quotation marks, brackets or emphasis may follow."""
    return text.rstrip(_AFTER_THE_STOP).endswith(_STOPS)


def count_words(text: str) -> int:
    """Return the number of words. In Chinese and Japanese, two characters count as one."""
    return len(_WORD.findall(text))
