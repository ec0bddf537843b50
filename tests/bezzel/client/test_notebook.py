import base64
import pickle
import re

import pandas as pd
import polars as pl
import pytest

from bezzel import Client

MARKUP = "<script>alert(1)</script>"


@pytest.mark.parametrize(("kind", "fields"), [("queens.enumerate", {"n": 8}), ("tiling.solve", {"size": 6})])
def test_a_job_shows_its_summary_and_picture_even_after_its_client_is_closed(service, kind, fields):
    with Client(service.url, api_key="") as client:
        job = client.run(kind, **fields, label=MARKUP, metadata={MARKUP: MARKUP})
    html = job._repr_html_()
    assert job.headline in html
    assert (html.count("&lt;script&gt;"), "<script" in html) == (3, False)
    assert base64.b64decode(re.search(r'base64,(.*?)"', html)[1]).startswith(b"\x89PNG")


def test_a_job_with_no_picture_still_shows(client, long_job):
    assert long_job.title in long_job._repr_html_()
    assert "<img" not in client.run("queens.enumerate", n=3)._repr_html_()


def test_a_pickled_job_holds_no_key(client):
    job = client.run("queens.count", n=4)
    assert pickle.loads(pickled := pickle.dumps(job)) == job
    assert b"Endpoint" not in pickled


def test_a_batch_shows_as_a_table_of_its_first_jobs(client, monkeypatch):
    monkeypatch.setattr("bezzel.client.notebook.MOST_ROWS", 2)
    batch = client.wait(client.submit_batch({"kind": "queens.count", "n": n, "label": MARKUP} for n in (7, 8, 9)))
    client.delete(batch.job_ids[0])
    html = client.batch(batch)._repr_html_()
    assert re.search("<td>deleted</td>.*92 solutions.*And 1 more", html)
    assert "<script" not in html


@pytest.mark.parametrize("frame_type", [pd.DataFrame, pl.DataFrame])
def test_a_batch_is_a_data_frame_in_one_line(client, frame_type):
    counts = [{"kind": "queens.count", "n": n, "metadata": {"row": str(n)}} for n in (6, 7, 8)]
    batch = client.wait(client.submit_batch([*counts, {"kind": "queens.approximate", "n": 8, "relative_error": 0.1}]))
    client.delete(batch.job_ids[1])
    frame = frame_type(client.batch_rows(batch))
    assert list(frame["state"]) == ["succeeded", "deleted", "succeeded", "succeeded"]
    assert (frame["count"][2], frame["n"][2], frame["metadata.row"][2]) == (92, 8, "8")
    assert pd.isna(frame["count"][3])  # an estimate never stands among exact counts
    assert abs(float(frame["approximate_count"][3]) / 92 - 1) < 5 * frame["relative_error"][3]
