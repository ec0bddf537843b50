def test_a_count_says_that_the_first_row_is_in_order(client):
    assert client.solve({"kind": "latin.count", "n": 5})["headline"] == "2 squares with the first row in order"
