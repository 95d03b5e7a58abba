"""The country at the end of an address. Names are those of the Unicode CLDR, through Babel."""

import re
import unicodedata
from functools import cache

# As the databases spell them, where the CLDR doesn't.
_OTHER_NAMES = {
    "US": "usa, united states of america",
    "GB": "uk, england, scotland, wales, north ireland, northern ireland, great britain",
    "CN": "peoples r china, pr china, peoples republic of china",
    "KR": "korea, republic of korea",
    "RU": "russian federation",
    "TR": "turkey",
    "CZ": "czech republic",
    "HK": "hong kong, hong kong sar",
    "MO": "macau, macao",
    "VN": "viet nam",
    "AE": "u arab emirates, uae",
    "CI": "cote ivoire, ivory coast",
    "CD": "dem rep congo, democratic republic congo, democratic republic of the congo",
    "CG": "congo, rep congo",
    "BA": "bosnia herceg",
    "TT": "trinidad tobago",
    "PG": "papua n guinea",
    "DO": "dominican rep",
    "CF": "cent afr republ",
    "MK": "macedonia",
    "MM": "myanmar",
    "PS": "palestine",
    "SY": "syrian arab republic",
    "BN": "brunei darussalam",
    "SZ": "swaziland",
    "LY": "libyan arab jamahiriya",
}
_IN_THE_US = re.compile(r"\bUSA$|^[A-Z]{2} \d{5}$")


def _plain(name: str) -> str:
    words = re.findall(
        "[a-z]+", re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFKD", name).casefold())
    )
    return " ".join(word for word in words if word not in ("and", "the"))


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    """Return each country's name by its code, and by its plain spellings."""
    from babel import Locale  # slow to import, and seldom needed

    by_code = {
        code: name for code, name in Locale("en").territories.items() if code.isalpha() and code != "ZZ"
    }
    by_name = {_plain(name): name for name in by_code.values()}
    return by_code, by_name | {
        _plain(one): by_code[code] for code, names in _OTHER_NAMES.items() for one in names.split(", ")
    }


def country_of(address: str) -> str | None:
    """Return the country in which an address ends, or that a code of two letters stands for, or None."""
    by_code, by_name = _tables()
    if address in by_code:
        return by_code[address]
    last = re.sub(r"(Electronic address:.*|\S+@\S+)", "", address).strip(" .").rpartition(",")[2].strip()
    if _IN_THE_US.search(last) or (
        last == "Georgia" and re.search("Atlanta|Athens|Augusta|Savannah", address)
    ):
        return by_code["US"]
    return by_name.get(_plain(last))
