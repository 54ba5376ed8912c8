"""The database and the disk, with nothing of Can't Stop: snapshots, locks and bulk writes."""
