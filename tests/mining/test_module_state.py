from authoring.oracle.state import restorer


def test_what_a_mutant_takes_from_a_large_table_is_put_back():
    table = {number: str(number) for number in range(5000)}
    restore = restorer([{"__name__": "model", "TABLE": table}], rebinds=False)
    table.pop(7)
    restore()
    assert table == {number: str(number) for number in range(5000)}
