"""Estimates Q(n) and draws uniform solutions, both with one Markov chain on partly filled boards."""
