import pytest
from rich.color import ColorSystem
from rich.style import Style

from tests.tui.driver import playing, strips
from vaelora_tracker.storage.settings.config import DEFAULT_KEYS, Settings, load_settings
from vaelora_tracker.storage.settings.prompt_history import MOST_LINES, PromptHistory
from vaelora_tracker.tui.themes import textual_theme


@pytest.fixture
def configure(home):
    home.mkdir()
    return lambda text: (home / "config.toml").write_bytes(text.encode("utf-8"))


async def test_a_rebound_key_works_is_shown_and_frees_the_old_one(configure):
    configure('\ufeff[Keys]\r\nnext = ["Ctrl-T", "F5"]\r\n')
    async with playing("start") as gm:
        await gm.press("ctrl+t", "f5", "ctrl+n")
        assert gm.state["active"] == "Captain"
        assert "^t next" in gm.rows[-1]


async def test_every_key_has_a_typed_command():
    async with playing() as gm:
        for action in DEFAULT_KEYS:
            panel, _, way = action.partition("_")
            line = f"scroll {way} {panel}" if way else action
            assert gm.session.verbs.get(line.split()[0]), line
            assert not way or gm.session.preview(line).kind == "ok"


async def test_the_light_theme_is_dark_on_light(configure):
    configure('theme = "Light"')
    async with playing() as gm:
        style = gm.style_of("Tamsin")
        assert max(style.color.triplet) < 200 < min(style.bgcolor.triplet)


async def test_no_color_leaves_every_cell_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing("start; next; d t 4; 7") as gm:
        styles = [part.style for row in strips(gm.app) for part in row if part.style]
        colours = {colour for style in styles for colour in (style.color, style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)


async def test_without_colour_the_palette_shows_which_command_is_chosen(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing() as gm:
        await gm.type("palette\nheal")
        await gm.until(lambda: "recover WHO" in gm.text and "attack" not in gm.text)
        assert gm.style_of("heal WHO").underline and not gm.style_of("recover WHO").underline


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("\ntheme = light", "line 2"),
        ('theme = "neon"', "theme: must be dark, light, terminal or mono"),
        ('them = "light"', "Did you mean theme?"),
        ('keys = "vim"', "keys: must be a table"),
        ('[keys]\ntheme = "light"', "keys.theme: move this line above [keys]"),
        ('[keys]\nnxt = "f5"', "keys.nxt: there is no such action. Did you mean next?"),
        ('[keys]\nnext = "ctrl+m"', "keys.next: `ctrl+m` cannot be bound"),
        ('[keys]\nnext = "n"', "keys.next: `n` cannot be bound"),
        ("[keys]\nnext = 5", "keys.next: `5` cannot be bound"),
        ('[keys]\nundo = "ctrl+z"\nnext = "^Z"', "keys.next: ctrl+z is already the key for undo"),
    ],
)
def test_a_fault_is_named_and_the_default_is_used(configure, text, fault):
    configure(text)
    settings = load_settings()
    [message] = settings.faults
    assert "config.toml" in message
    assert fault in message
    assert (settings.theme, settings.keys) == (Settings().theme, Settings().keys)


async def test_a_fault_is_shown_and_costs_only_its_own_setting(configure):
    configure('theme = "neon"\n[keys]\nnext = "f5"')
    async with playing() as gm:
        assert "must be dark, light" in gm.prose
        assert "F5 next" in gm.rows[-1]


def test_the_history_is_trimmed_and_survives_damage(home):
    history = PromptHistory("vaelora")
    history.add(f"roll {n}" for n in range(3 * MOST_LINES))
    history.store()
    with (home / "history" / "vaelora.txt").open("ab") as file:
        file.write(b"\xff\x1b\n")
    assert PromptHistory("vaelora").lines[-2:] == ["roll 2999", "\ufffd\ufffd"]
    assert (home / "history" / "vaelora.txt").read_bytes().count(b"\n") == MOST_LINES


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("colours", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
def test_muted_text_is_readable_on_the_active_row(theme, colours):
    def luminance(colour):
        parts = colour.downgrade(colours).get_truecolor().normalized
        red, green, blue = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    style = Style.parse("{muted} {active}".format_map(textual_theme(theme).variables))
    darker, lighter = sorted((luminance(style.color), luminance(style.bgcolor)))
    assert lighter / darker >= 4.5


async def test_a_key_can_be_taken_away_or_given_to_another_action(configure):
    configure('[keys]\nquit = []\nnext = "ctrl+p"\nundo = "ctrl+e"')
    async with playing("start") as gm:
        await gm.press("ctrl+q", "ctrl+p", "ctrl+p", "ctrl+e")
        assert (gm.is_done, gm.state["active"]) == (False, "Ilse")
        assert "quit" not in gm.rows[-1]
