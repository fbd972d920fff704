"""Reads monsters as 5etools and its homebrew files list them."""
