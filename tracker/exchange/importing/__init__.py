"""Put what a reader found into a club: once only, all or nothing, and undoable."""
