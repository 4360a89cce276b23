"""Bytes to text, and the names of files that hold no world."""

import re

from solvers.errors import InputError

KINDS_THAT_OPEN = (
    "What opens: a .toml world; a grid of digits, rewards or symbols, or a table of transitions, as text, "
    "CSV or .xlsx; NumPy's .npy and .npz; Berkeley, FrozenLake, MovingAI and racetrack maps."
)

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OTHER_FILES = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp(hei|avif)"
    rb"|\s*(<[?!][^>]*>\s*)*<svg",
    "a PDF document": rb"%PDF-",
    "an old Office file (save it as .xlsx or CSV)": rb"\xd0\xcf\x11\xe0",
    "rich text (save it as plain text)": rb"\{\\rtf",
    "a web page": rb"(?i:\s*<(!doctype html|html|table))",
    "a pickle, which could run code": rb"\x80[\x02-\x05]",
    "a compressed file (unpack it first)": rb"\x1f\x8b",
    "an MDP in Cassandra's format": rb"(?=.*^states[ \t]*:).*^T[ \t]*:",
}


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ending."""
    from charset_normalizer import from_bytes

    # A map looks like noise to a judge of prose, so no reading is thrown out or preferred for its looks.
    # Judging is also the slow part, so it is shown one short piece.
    matches = from_bytes(
        content, steps=1, chunk_size=32, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False
    )
    if not matches:
        raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252.")
    text = str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def other_kind(content: bytes) -> str | None:
    """What a file is, if it begins like a well-known kind that we do not read."""
    start = content[:4000]
    return next((kind for kind, mark in _OTHER_FILES.items() if re.match(mark, start, re.S | re.M)), None)
