"""Installing Topout on a phone, and the copy of a few pages that opens with no connection."""
