"""The command language: declaring verbs, parsing, completion, help, and the shared verbs."""
