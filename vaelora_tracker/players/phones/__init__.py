"""Phones that answer: who plays whom, what each is asked, and what each may send back."""
