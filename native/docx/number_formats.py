"""Writing a count in one of Word's number formats."""

from functools import lru_cache

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_SMALL = f"{_UNITS} sixteen seventeen eighteen nineteen".split()
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_LARGEST = 32767  # Word's own limit; it also keeps repeated letters short.

# After the last letter these start again, doubled: z, aa, bb.
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "chicago": "*†‡§",
}
# After the last sign these go on in digits.
_SEQUENCES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノ"
    "オクヤマケフコエテアサキユメミシヱヒモセスン",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "hindiNumbers": "०१२३४५६७८९",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
}
_HAN_COUNTING = {"chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting"}
_HAN_COUNTING |= {"taiwaneseCountingThousand"}


@lru_cache(maxsize=4096)
def format_number(number: int, kind: str) -> str:
    """An unknown format gives digits, as it does in Word."""
    if kind in ("none", "bullet"):
        return ""
    if kind == "decimalZero":
        return f"{number:02}"
    if kind.startswith("0"):  # A custom format such as "001, 002, 003, ...".
        return str(number).zfill(len(kind.partition(",")[0][:9]))
    if kind == "ordinal":
        suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"
    if kind == "decimal" or not 0 < number <= _LARGEST:
        return str(number)
    if alphabet := _ALPHABETS.get(kind):
        repeats, letter = divmod(number - 1, len(alphabet))
        return alphabet[letter] * (repeats + 1)
    if number <= len(_SEQUENCES.get(kind, "")):
        return _SEQUENCES[kind][number - 1]
    if kind in _DIGITS:
        return "".join(_DIGITS[kind][int(digit)] for digit in str(number))
    if kind in _HAN_COUNTING and number < 1000:
        return _han(number, japanese=kind == "japaneseCounting")
    match kind:
        case "lowerRoman":
            return _roman(number)
        case "upperRoman":
            return _roman(number).upper()
        case "cardinalText":
            return _words(number).capitalize()
        case "ordinalText":
            return _ordinal_words(number).capitalize()
        case "numberInDash":
            return f"- {number} -"
    return str(number)


def _roman(number: int) -> str:
    text = ""
    for worth, letters in _ROMAN.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text


def _words(number: int) -> str:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{_words(number // size)} {name}" + (f" {_words(number % size)}" if number % size else "")
    if number < len(_SMALL):
        return _SMALL[number]
    return _TENS[number // 10] + (f"-{_SMALL[number % 10]}" if number % 10 else "")


def _ordinal_words(number: int) -> str:
    words = _words(number)
    for cardinal, ordinal in _IRREGULAR.items():
        if words.endswith(cardinal):
            return words.removesuffix(cardinal) + ordinal
    return words[:-1] + "ieth" if words.endswith("y") else words + "th"


def _han(number: int, *, japanese: bool) -> str:
    digits = _DIGITS["ideographDigital"]
    hundreds, tens, ones = number // 100, number // 10 % 10, number % 10
    text = ""
    for count, unit in ((hundreds, "百"), (tens, "十")):
        if count:
            silent_one = count == 1 and (japanese or number < 20)
            text += ("" if silent_one else digits[count]) + unit
    if hundreds and ones and not tens and not japanese:
        text += digits[0]
    return text + (digits[ones] if ones else "")
