"""Gives `ranking` its numbers from the lister's keys, which is quicker than from the solutions' columns."""

from services.queens.listing.keys import SortedKeys, decode_keys
from services.queens.listing.ranks import band_numbers, holds_ranks
from services.results.codecs.ranking import Numbers, band_edges, numbers_of


def numbers_of_keys(run: SortedKeys) -> Numbers:
    """Return the numbers of a run of solutions. Its board must have no fixed queen, so that its tree has every row."""
    if holds_ranks(run):
        return band_numbers(run, band_edges(run.rows))
    return numbers_of(decode_keys(run))
