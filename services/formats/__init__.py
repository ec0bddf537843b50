"""File formats for arrays of numbers, whatever they stand for."""
