"""Tells a URL that work is done, by the Standard Webhooks specification."""
