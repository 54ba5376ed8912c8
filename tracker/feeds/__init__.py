"""What other sites follow or show: the change feed, Atom and the embed."""
