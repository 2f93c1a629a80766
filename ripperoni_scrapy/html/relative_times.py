"""These patterns match times such as "3 minutes ago", in the languages that dates are read in."""

import re

UNIT = (
    r"(?:se[ckg]|min|ho?u?r|heure|stund|uur|or[ae]\b|timm|godzin|day|tag|jour|d[ií]a|giorn|dag|dni|dzie|we?e?k|woche"
    r"|sem[ae]|settiman|veck|tyg|mon|mois|m[eê]s|maand|månad|mies|ye?a?r|jahr|an|año|jaar|år|lat|rok"
    r"|сек|мин|час|дн|ден|недел|месяц|год|лет)[^\W\d]{0,7}+\.?"
)
BEFORE = ("vor", "il y a", "hace", "há")
AFTER = r"(?:ago|geleden|fa|sedan|siden|temu|назад)\b"
ASIAN_UNIT_AGO = (
    r"(?:秒|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|个月|個月|[かヶ]月|年|초|분|시간|일|주|개월|년) ?[前전]"
)
NAMED = r"just now|right now|(?:a )?moments? ago|today|yesterday|last (?:week|month|year)|gerade eben|gestern|ayer"
SOME = r"(?:(?:about|over|almost|less than) )?(?:an?|one|a few)"

_AMOUNT = rf"(?:(?:about |over |almost )?\d{{1,4}}+|{SOME}|eine[mr]|une?|un[ao]?|uma?|een)"
_SPAN = rf"{_AMOUNT}\s?{UNIT}(?:,?\s\d{{1,4}}+\s{UNIT})?"
RELATIVE_TIME = re.compile(
    rf"{_SPAN}\s{AFTER}|(?:{'|'.join(BEFORE)})\s{_SPAN}|\d{{1,4}}+\s?{ASIAN_UNIT_AGO}|\d{{1,3}}\s?(?:[smhdwy]|mo)(?:\sago)?"
    rf"|(?:{NAMED}|now)(?:,?\s(?:at\s)?\d\d?:\d\d(?:\s?[ap]\.?m\.?)?)?",
    re.IGNORECASE,
)
