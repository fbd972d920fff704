"""Parses Markdown, XML and YAML from outside, within the limits of size."""
