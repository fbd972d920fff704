"""The terminal view's colours, and text that is safe to draw and cut to width."""

from rich.text import Text

from vaelora_tracker.engine.text import printable

GROUND, INK = "#12141a", "#ece9e2"
SOFT, LINE, GOLD = "#a0a7b5", "#4a5266", "#f0c262"
PARTY, FOE = "#9ccaf0", "#eba199"
TONES = {"well": "#8fce9b", "hurt": "#f0a860", "grave": "#f27d72", "down": "#f27d72"}


def styled(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def fitted(text: Text, width: int) -> Text:
    cut = Text().append_text(text)
    cut.truncate(width, overflow="ellipsis", pad=True)
    return cut
