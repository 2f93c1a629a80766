"""Tell what a question is about from the words that only make it a question. A manual has few, so they weigh much."""

import re

_LISTS = (
    "a an the how what why when where which who whether do does did is are was be can could should would will i"
    " me my we our you your it its this that these those there to of in on at for from with by into as and or if"
    " so than then have has way without some",
    "wie was warum wann wo wer welche welcher welches kann muss soll ist sind wird werden ich man mein meine der"
    " die das den dem des ein eine einen einem einer und oder ob zu in im an auf mit von für aus bei es gibt",
    "comment quoi pourquoi quand où quel quelle quels quelles que qui est sont ce je j peut puis on mon ma mes le"
    " la les l un une des de du d et ou si à au dans sur pour avec par il faire",
    "cómo como qué que por cuándo dónde cuál quién puedo puede se es son yo mi mis el la los las un una de del y"
    " o si a al en para con hay hacer",
    "come cosa che perché quando dove quale chi posso può si è sono io mio mia il lo la i gli le un una di del"
    " della e o se a in su per con da fare",
    "como que porque quando onde qual quem posso pode é são eu meu minha o a os as um uma de do da e ou se em no"
    " na para com por fazer",
    "hoe wat waarom wanneer waar welke wie kan moet is zijn ik mijn je de het een en of te in op met van voor uit er",
    "hur vad varför när var vilken vem kan är jag min man en ett och eller om att i på med av för till",
    "jak co dlaczego kiedy gdzie który która czy mogę można jest są się i lub w na z do dla od",
    "как что почему зачем когда где какой какая какие кто можно ли я мне мой это и или в на с из для по от к у",
    "كيف ما ماذا لماذا متى أين هل يمكن يمكنني أن في من على إلى عن مع هو هي",
    "איך כיצד מה למה מתי איפה האם אפשר אני את של על עם זה",
)
_FUNCTION_WORDS = [frozenset(words.split()) for words in _LISTS]
_WITHOUT_SPACES = re.compile(
    "どうやって|どのように|どうすれば|にはどう|ですか|ますか|とは|なぜ|如何|怎么样|怎么|怎样|为什么|什么是|是什么|吗|어떻게"
)
_PUNCTUATION = "?¿!.,;:؟？"
_ELISION = re.compile(r"\b([dlj])['’]", re.IGNORECASE)
_FEWEST_WORDS = 4


def subject_of(query: str) -> str | None:
    """Return a question or a sentence without its function words, or None if the query is only a few terms.

    A word in capitals or quotes is a keyword, as in SQL, and stays.
    """
    typed = _ELISION.sub(r"\1 ", _WITHOUT_SPACES.sub(" ", query)).split()
    words = [word.strip(_PUNCTUATION) for word in typed]
    is_asked = query.rstrip().endswith(("?", "؟", "？")) or _WITHOUT_SPACES.search(query) is not None
    folded = [word if word.isupper() and len(word) > 1 else word.lower() for word in words]
    function_words = max(_FUNCTION_WORDS, key=lambda listed: sum(word in listed for word in folded))
    subject = [word for word, key in zip(words, folded, strict=True) if key not in function_words]
    is_sentence = len(words) >= _FEWEST_WORDS and len(words) - len(subject) > 1
    return " ".join(subject) if any(subject) and (is_asked or is_sentence) else None
