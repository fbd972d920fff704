"""The one door to a fight: submit, preview, complete."""
