"""Decides who is asking, whether they may, and how much they may use."""
