"""A user's file as text, however it was saved."""

ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # in this order, unless a byte-order mark names one


def decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import

    return UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""
