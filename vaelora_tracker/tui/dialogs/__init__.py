"""What opens over the fight: the form, the library, the saves, the commands and help."""
