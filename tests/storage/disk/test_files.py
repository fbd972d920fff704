import os
from pathlib import Path

import pytest

from tests.disks import full_disk
from vaelora_tracker.errors import Malformed, OverLimit, Unavailable, Unknown
from vaelora_tracker.storage.disk import files


def read_toml(path):
    return files.parse_toml(files.read_text(path), path)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_ending_reads_the_same(file, encoding, ending):
    file.write_bytes(f'name = "Zoë"{ending}dr = 2{ending}'.encode(encoding))
    assert read_toml(file) == {"name": "Zoë", "dr": 2}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Имя;Заметки\nДобрыня;Боится темноты и старых колодцев\n"),
        ("cp1250", "Imię;Notatki\nMałgorzata;Boi się ciemności i żółtych węży\n"),
    ],
)
def test_an_old_encoding_is_detected(file, encoding, text):
    file.write_bytes(text.encode(encoding))
    assert files.read_text(file) == text


@pytest.mark.parametrize("text", ['weapon = "Spear:2+Reach+Quick"', 'note = "~{ab~}"'])
def test_plain_letters_are_never_taken_for_a_code(file, text):
    file.write_bytes(text.encode())
    assert files.read_text(file) == text


def test_an_accent_far_down_a_file_counts(file):
    file.write_bytes(("# Nothing yet\n" * 30_000 + 'name = "Zoë"').encode())
    assert read_toml(file) == {"name": "Zoë"}


def test_a_given_encoding_is_obeyed_or_refused(file):
    file.write_bytes('dr = 2\nname = "Zoë"'.encode("cp1252"))
    assert "Zoë" in files.read_text(file, "cp1252")
    with pytest.raises(Malformed, match="line 2"):
        files.read_text(file, "utf-8")
    for name in ("klingon", "hex"):
        with pytest.raises(Unknown, match=name):
            files.read_text(file, name)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("a = 1\nb = \nc = 3", "line 2: invalid value, in `b =`"),
        ("a = 1\na = 2\n", "line 2: that key is given twice"),
        ("a = “Orc”", "line 1: text needs straight quotes"),
        ("a =\xa01", "line 1: a non-breaking space"),
        ("a = 1\nb = [1,\n", "line 2"),
        ("a = 1\nb = " + "9" * 100_000, "line 2: that number is far too long"),
        ("a = 0x" + "f" * 100_000, "line 1: that number is far too long"),
        ("a = " + "[" * 100_000, "limit of 50 levels"),
        ("a = " + "[" * 60 + "]" * 60, "limit of 50 levels"),
        ("a" + ".a" * 100_000 + " = 1", "line 1: it is over the limit of 50 levels"),
        ("a = 1\nb = \x00", "line 2: that is binary data"),
        ("\x1b[2J = 1", "in `�[2J = 1`"),
    ],
    ids=range(12),
)
def test_bad_toml_is_named_by_file_and_line(file, text, fault):
    file.write_text(text, encoding="utf-8")
    with pytest.raises((Malformed, OverLimit)) as refusal:
        read_toml(file)
    assert str(refusal.value).startswith(str(file))
    assert fault in str(refusal.value)


def test_digits_dots_and_brackets_in_text_and_comments_are_only_text(file):
    odd = "9" * 200 + "." * 200 + "[" * 200
    file.write_text(f"# {odd}\na = \"\\\"{odd}\"\nb = '''\n{odd}'''", encoding="utf-8")
    assert read_toml(file) == {"a": f'"{odd}', "b": odd}


def test_what_is_too_large_or_no_file_is_refused_unread(file, tmp_path):
    with pytest.raises(Unavailable, match=file.name):
        files.read_text(file)
    with pytest.raises(Unavailable, match="a folder, not a file"):
        files.read_text(tmp_path)
    with file.open("wb") as opened:
        opened.truncate(20_000_001)
    with pytest.raises(OverLimit, match="limit of 20 MB"):
        files.read_text(file)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(file):
    os.mkfifo(file)
    with pytest.raises(Unavailable, match="a pipe"):
        files.read_text(file)


def test_a_failed_write_leaves_the_old_file_and_no_litter(file, tmp_path):
    files.write_atomically(file, "old")
    with full_disk(5), pytest.raises(OSError):
        files.write_atomically(file, "new, and longer")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"old", [file])


def test_a_rename_that_a_reader_blocks_is_tried_again(file, monkeypatch):
    blocks, rename = [PermissionError()] * 2, Path.replace

    def as_on_windows(source, target):
        if blocks:
            raise blocks.pop()
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    files.write_atomically(file, "new")
    assert (file.read_bytes(), blocks) == (b"new", [])


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_private_file_stays_private(file):
    file.touch(0o600)
    files.write_atomically(file, "new")
    assert file.stat().st_mode & 0o777 == 0o600
