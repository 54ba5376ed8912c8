"""What is worked out for a reader from the stored ratings and totals. Writes nothing."""
