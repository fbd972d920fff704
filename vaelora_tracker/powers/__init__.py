"""Powers: commands stored under a name, with what they cost and when they fire."""
