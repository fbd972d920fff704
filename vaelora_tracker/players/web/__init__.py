"""The players' page: its server, its address, and the `share` command."""
