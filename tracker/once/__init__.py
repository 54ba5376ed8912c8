"""Makes every form safe to send twice. docs/security.md has the rules."""
