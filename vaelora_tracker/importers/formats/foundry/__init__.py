"""Reads actors exported from Foundry VTT's dnd5e system, with or without activities."""
