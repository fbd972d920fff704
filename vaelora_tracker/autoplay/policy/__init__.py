"""What a combatant does when the app decides: one policy, for `go` and for the simulator."""
