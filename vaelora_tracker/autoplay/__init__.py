"""Fights that the app plays by itself: the policy, the simulator and the tuner."""
