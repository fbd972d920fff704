"""The baseline: a Textual app with one input and one line of output."""

from textual.app import App, ComposeResult
from textual.widgets import Input, Static


class Baseline(App[None]):
    def compose(self) -> ComposeResult:
        self.answer = Static("waiting", markup=False)
        yield self.answer
        yield Input()

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        submitted.input.clear()
        self.answer.update(submitted.value.upper())


if __name__ == "__main__":
    Baseline().run()
