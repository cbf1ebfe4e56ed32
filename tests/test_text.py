import codecs
import gzip
import random

import pytest

from pyprobe.slots.handoff.log_rows import read_rows
from pyprobe.text import decode

WESTERN = ["A", "10", "-1", "*", "Süß", "Café", "€5", "×2", "É", "½", "“W”", "MZ", "ID3", "+AB-"]
OTHERS = ["Вишня", "龍", "ワイルド", "🍒", "♠", "BAR", "Scatter"]
UNICODE = [
    (b"", "utf-8"),
    (b"", "utf-16-le"),
    (b"", "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
]
every_form = pytest.mark.parametrize(("mark", "encoding"), [*UNICODE, (b"", "cp1252")])


@every_form
def test_tables_keep_their_text(mark, encoding):
    draw, words = random.Random(0), WESTERN + OTHERS * (encoding != "cp1252")
    for _ in range(200):
        separator, width = draw.choice(",;\t| "), draw.randint(1, 5)
        rows = [separator.join(draw.choices(words, k=width)) for _ in range(draw.randint(1, 4))]
        saved = draw.choice(["\n", "\r\n", "\r"]).join([*rows, draw.choice(["", "\x1a"])])
        assert decode(mark + saved.encode(encoding)) == "\n".join([*rows, ""])


@every_form
@pytest.mark.parametrize("text", ["", "7", "½", "A\n", "A,B", "A\nB\n", "é\x1b(B", "A\x0bB"])
def test_tiny_files(mark, encoding, text):
    assert decode(mark + text.encode(encoding)) == text


@every_form
@pytest.mark.parametrize("end", ["é", "Ã", "é\n"])
def test_the_last_letter_of_a_long_file_decides(mark, encoding, end):
    text = "A,B\n" * 100_000 + end
    assert decode(mark + text.encode(encoding)) == text


@every_form
@pytest.mark.parametrize("named", ["cp1252", "utf-8"])
def test_a_comment_does_not_choose_the_encoding(mark, encoding, named):
    text = f'# coding: {named}\nname = "Café"\n'
    assert decode(mark + text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"A,B\n" * 50, mtime=0),
        bytes(range(256)),
        b"\0" * 40,
        b"A,B\n" * 20 + b"\0",
        codecs.BOM_UTF8 + "Café".encode("cp1252"),
        codecs.BOM_UTF16_LE + b"A\0B",
        b"A,\x81\n",
        "スキャッター,A\r\n".encode("shift-jis"),
    ],
)
def test_what_is_not_text(data):
    assert decode(data) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("shift", range(4))
def test_the_sample_of_a_log_may_end_inside_a_letter(tmp_path, encoding, shift):
    mode = "🍒" * 20
    text = " " * shift + "mode,stops,win\n" + f"{mode},1 2 3 4 5 6 7 8 9,0\n" * 2000
    (log := tmp_path / "server.log").write_bytes(text.encode(encoding))
    assert {name for rows in read_rows(log, None) for name in rows.columns["mode"]} == {mode}
