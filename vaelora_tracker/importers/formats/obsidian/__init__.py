"""Reads the fenced blocks of Obsidian's plug-ins Fantasy Statblocks and Initiative Tracker."""
