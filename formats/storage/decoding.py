"""Bytes as text, as Firefox reads them: by their byte-order mark, or else by its detector."""

import codecs
import re

import numpy as np
import webencodings
from chardetng_py import EncodingDetector

_SAMPLE = 100_000  # bytes. The detector takes seconds for a large file


def _likeliest_encoding(data: bytes) -> str:
    """Return the detector's answer for the text around the first byte that is not ASCII."""
    start = 0 if data.isascii() else int((np.frombuffer(data, np.uint8) > 127).argmax())
    sample = data[max(start - 100, 0) : start + _SAMPLE]
    detector = EncodingDetector()
    detector.feed(sample, last=start + _SAMPLE >= len(data))
    # A pound sign before an amount would pass for the Polish Ł.
    country = b"uk" if re.search(rb"\xa3\d", sample) else None
    return detector.guess(tld=country, allow_utf8=True)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and Python's name for its encoding. Raises LookupError or UnicodeError."""
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    stated = re.match(rb"<\?xml[^>]*encoding=.((?!utf)[\w-]+)", data, re.IGNORECASE)
    label = _likeliest_encoding(data)
    if stated and label != "UTF-8":
        label = stated[1].decode()
    text, found = webencodings.decode(data, label, "strict")
    return text, found.codec_info.name
