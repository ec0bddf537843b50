"""A program written against a release keeps working. Never edit a release's files to make these pass."""

import json
import re
from pathlib import Path

import pytest

from tests.contract.interface import interface, output_facts
from tests.contract.repeatable import answer

FOLDER = Path(__file__).parent

SUPERSEDED = (
    # These classes were never exported or documented.
    r"export Client is a (BaseClient|Managing|Results)",
    # These take all that they took, and more: several states, a batch, a range of sizes.
    r"export Client\.jobs takes state .*",
    r"export Client\.(download|export) takes job .*",
    r"export Client\.batch_results takes batch .*",
    r"command bezzel jobs (list|prune) --state takes .*",
    r"command bezzel enumerate (argument 0 takes integer|requires .*)",
    # `check` takes several files, and a grade item has all the fields of a check.
    r"command bezzel check argument 0 takes string",
    r"schema GradesRequest\.items takes list of QueensCheckRequest",
    # This is the name of a positional argument in our own code.
    r"command bezzel solve requires \['board'\]",
    # A batch's counts have gained `deleted`.
    r"export Batch\.(counts is|__init__ takes counts) .*",
)
"""Facts whose wording has changed, though every program that relied on one still works."""


def each_release(pattern):
    return pytest.mark.parametrize("release", sorted(FOLDER.glob(pattern)), ids=lambda file: file.stem)


@each_release("release-*.txt")
def test_the_interface_keeps_every_fact(release):
    lost = set(release.read_text().splitlines()) - interface()
    assert sorted(fact for fact in lost if not re.fullmatch("|".join(SUPERSEDED), fact)) == []


@each_release("release-*.json")
def test_seeds_and_orders_give_what_they_gave(release, client):
    for pin in json.loads(release.read_text()):
        assert answer(client, pin["request"], pin["file"]) == pin["answer"], pin


@pytest.mark.parametrize("changed", [{"type": "string"}, {"anyOf": [{"type": "integer"}, {"type": "null"}]}])
def test_a_reply_field_that_changes_type_loses_its_fact(changed):
    assert set(output_facts("count", {"type": "integer"})).isdisjoint(output_facts("count", changed))
