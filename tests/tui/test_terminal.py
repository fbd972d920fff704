"""What only a real terminal shows."""

import os

import pytest

from vaelora_tracker.cli import main
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save

if os.name == "posix":
    from tests.terminal import VAELORA, Terminal

needs_pty = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


def played():
    save = Save.open(catalog.last(), read_only=True)
    lines = [step.line for step in save.history()][::-1]
    save.close()
    return lines


@needs_pty
def test_fifty_lines_in_one_burst_and_a_paste_all_arrive_in_order():
    lines = [f"note t line {n}" for n in range(50)]
    with Terminal((*VAELORA, "demo")) as terminal:
        terminal.expect("Tamsin")
        terminal.send("".join(f"{line}xx\x7f\x7f\r" for line in lines) + "start\r\x0e")
        terminal.paste("d t 1\rd o 1\r")
        terminal.send("d i 1\r\x11")
        assert terminal.wait() == 0
    assert played() == [*lines, "start", "next", "d t 1", "d o 1", "d i 1"]


@needs_pty
def test_a_fight_killed_mid_round_resumes_on_the_same_turn_with_log_and_undo():
    with Terminal(VAELORA) as terminal:
        terminal.expect("Demo: Vaelora")
        terminal.send("\rstart\r\x0e\x0e\x0ea b1\r")
        terminal.expect("Enter rolls for them")
        terminal.send("1,1,3,5,6,4,6\r2\r")
        terminal.expect("Enter: end Tamsin's turn")
        terminal.kill()
    with Terminal(VAELORA) as terminal:
        terminal.expect("Round 1: Tamsin is up.")
        terminal.expect("1 1 3 [5] [6] 4 [6] → 3 successes")
        terminal.expect("3/5")
        terminal.send("\x1a")
        terminal.expect(lambda text: "Undid a b1" in text and "3/5" not in text)


@needs_pty
def test_a_games_name_opens_its_demo():
    with Terminal((*VAELORA, "demo", "garou")) as terminal:
        terminal.expect("Hunters at the caern")


@needs_pty
def test_line_feeds_and_a_hasty_escape_lose_no_key_and_answer_nothing():
    with Terminal((*VAELORA, "demo")) as terminal:
        terminal.expect("Tamsin")
        terminal.send("start\nn\r\na b1\r\n\x1bn\r\x11")
        assert terminal.wait() == 0
    assert played() == ["start", "n", "n"]


@needs_pty
@pytest.mark.parametrize("shift", ["\x1b[57441;2u", "\x00"])
def test_shift_by_itself_neither_closes_a_page_nor_spoils_the_form(shift):
    with Terminal((*VAELORA, "demo")) as terminal:
        terminal.expect("Tamsin")
        terminal.send(f"start\rn\rn\ra t\r?\r{shift}\rcancel\redit t\r{shift}Tam\r\x11")
        assert terminal.wait() == 0
    assert played() == ["start", "n", "n", 'rename t "Tam"']


@needs_pty
def test_resizes_and_the_mouse_in_a_real_terminal():
    with Terminal((*VAELORA, "demo"), env={"NO_COLOR": "1"}) as terminal:
        terminal.expect("Tamsin")
        terminal.send("d ")
        terminal.resize(12, 3)
        terminal.expect("> d")
        terminal.resize(120, 36)
        terminal.expect("Tamsin (t, pc)")
        terminal.send("\x1b[<0;40;4M\x1b[<0;40;4m 2\r")
        terminal.expect("Oren takes 2 Injuries")
        assert b"38;2;" not in terminal.output


@pytest.mark.parametrize("command", [[], ["demo"]])
def test_without_a_terminal_the_screen_refuses_and_makes_nothing(command, capsys):
    assert main(command) == 1
    assert "needs a terminal" in capsys.readouterr().err
    assert catalog.listing() == []


def test_without_a_terminal_new_still_creates_the_save(capsys):
    assert main(["new", "Campaign"]) == 0
    assert "Created" in capsys.readouterr().out
    assert catalog.last() == catalog.find("Campaign")
    assert main(["open", "Campaign"]) == 1
    assert "needs a terminal" in capsys.readouterr().err
