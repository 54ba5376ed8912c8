"""Guards that belong to no one app. docs/security.md describes them."""
