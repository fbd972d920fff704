"""The traits that a line of content cannot say, each as one function. Importing declares them."""

from vaelora_tracker.systems.vaelora.traits import carried, enemies, wielded

__all__ = ["carried", "enemies", "wielded"]
