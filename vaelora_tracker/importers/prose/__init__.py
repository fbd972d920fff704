"""Reads the prose of a d20 stat block or spell into powers.

Each sentence is brought into one wording (`wording`), and read clause by clause (`sentences`) into
a `Draft`. A sentence counts only if every word of it is matched; any other becomes a `say` step.
"""
