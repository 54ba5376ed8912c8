"""What requests and replies have in common: limits, errors, paging and the outbox protocol."""
