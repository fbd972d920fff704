"""The content library: its format, loading it, keeping entries in it, and importing files."""
