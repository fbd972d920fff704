"""The rules that several games share, for each system to build on."""
