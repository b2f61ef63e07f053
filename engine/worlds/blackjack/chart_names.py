"""The many ways in which strategy charts name cards, hands and plays."""

import re

from ...support import InputError

_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDS = {
    **{str(n): n for n in range(2, 12)},
    **{word: n for n, word in enumerate(_NUMBERS, 2)},
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king", "10/j/q/k", "face"), 10),
    **dict.fromkeys(("a", "ace", "1"), 11),
}
_SECTIONS = {"hard": "hard", "soft": "soft", "pair": "pair", "split": "pair", "surr": "surrender"}
_SECTION = re.compile(r"(hard|soft|pair|split|surr)(?:ender|ting|s)?")
_CARD = r"(10|[2-9atjqk])"

# Each play, followed by what to do where the rules do not allow it.
_PLAYS = {
    "h hit": ("hit",),
    "s st stand stick stay": ("stick",),
    "d dd db dbl double doubledown": ("double",),
    "dh doublehit": ("double", "hit"),
    "ds doublestand": ("double", "stick"),
    "p sp spl split": ("split",),
    "ph": ("split", "hit"),
    "ps": ("split", "stick"),
    "pd": ("split", "double"),
    "r sr su sur surrender": ("surrender",),
    "rh srh surrenderhit": ("surrender", "hit"),
    "rs srs surrenderstand": ("surrender", "stick"),
    "rp surrendersplit": ("surrender", "split"),
}
_CODES = {code: plays for codes, plays in _PLAYS.items() for code in codes.split()}
Plays = tuple[str, ...]


def card(text: str) -> int | None:
    """2 to 10, or 11 for an ace."""
    word = re.sub(r"^(dealer|vs?\.?)[ _]*|\.0+$", "", text.lower())
    return _CARDS.get(word) or _CARDS.get(word.removesuffix("s"))


def section(text: str) -> str | None:
    """The kind of hand that a heading announces, if it names just one."""
    kinds = {_SECTIONS[word] for word in _SECTION.findall(text.lower())}
    return kinds.pop() if len(kinds) == 1 else None


def hands(label: str, heading: str | None) -> list[tuple[str, int]]:
    """The kinds and numbers that a row stands for. A pair's number is its card."""
    named = section(label)
    text = re.sub(rf"{_SECTION.pattern}|totals?|\bof\b|[\s_:()'\"]|\.0+\b", "", label.lower())
    text = text.replace("ace", "a").removeprefix("-")
    if short := re.fullmatch(r"([hsp])(\d+|a)", text):
        named, text = {"h": "hard", "s": "soft", "p": "pair"}[short[1]], short[2]
    kind = named or heading or "hard"
    or_more = r"(?:>=|≥)(.+)|(.+?)(?:\+|(?:or|and|&)(?:more|higher|up|above|over))"
    upward = re.fullmatch(or_more, text)
    downward = re.fullmatch(r"(?:<=|≤)(.+)|(.+?)(?:-|(?:or|and|&)(?:less|lower|under|below))", text)
    if one := _hand(text, kind, bool(named)):
        return [one]
    if (end := upward or downward) and (one := _hand(end[1] or end[2], kind, bool(named))):
        numbers = range(one[1], 22) if upward else range(2, one[1] + 1)
        return [(one[0], n) for n in numbers]
    ends = [_hand(part, kind, bool(named)) for part in re.split(r"-|to", text)]
    low, high = ends if len(ends) == 2 else (None, None)
    if low and high and low[0] == high[0] and low < high:
        return [(low[0], n) for n in range(low[1], high[1] + 1)]
    raise InputError(f"'{label[:30]}' is not a hand; write it as 16, soft 18, A7 or 8-8.")


def is_hand(label: str, heading: str | None) -> bool:
    try:
        return bool(hands(label, heading))
    except InputError:
        return False


def _hand(text: str, kind: str, named: bool) -> tuple[str, int] | None:
    two = re.fullmatch(rf"{_CARD}[-,/+&]?{_CARD}", text)
    if two and not (named and kind == "hard"):
        low, high = sorted(_CARDS[name] for name in two.groups())
        if low == high:
            return "surrender pair" if kind == "surrender" else "pair", low
        if high == 11:
            return "soft", 11 + low
    if kind == "pair":
        return (kind, number) if (number := card(text)) else None
    if re.fullmatch(r"\d\d?", text, re.A) and (12 if kind == "soft" else 2) <= int(text) <= 21:
        return kind, int(text)
    return None


def plays(code: str, kind: str) -> Plays:
    """What a square says, the first choice first. Nothing, if it leaves that to another row."""
    word = re.sub(r"[\s/_*-]", "", code.lower())
    asks = {"pair": "split", "surrender": "surrender"}.get(kind.split()[0])
    if asks and word in ("y", "yes", "yn"):  # Y/N: yes if doubling after a split is allowed
        return (asks,)
    if not word or (asks and word in ("n", "no")):
        return ()
    if word not in _CODES:
        raise InputError(
            f"the code '{code[:20]}' could mean anything; use H, S, D, Dh, Ds, P, Ph, R, Rh or Rs."
        )
    if "split" in _CODES[word] and "pair" not in kind:
        raise InputError(f"'{code}' means split, but the hand is not a pair.")
    return _CODES[word]
