"""The fight, its turn order and statuses, and the contract that a ruleset fulfils."""
