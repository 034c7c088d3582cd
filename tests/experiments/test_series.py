import numpy as np
import pandas as pd
import pytest

from forecasting.experiments.series import read_one, read_series
from forecasting.support.errors import InputError


@pytest.fixture
def save(tmp_path):
    def write(content):
        (tmp_path / "own.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "own.csv"

    return write


@pytest.mark.parametrize(
    "content",
    [
        "1.5\n4\n2.25\n",
        "1.5, 4, 2.25",
        "# gauge 7\r\nflow\r\n1.5\r\n4\r\n2.25\r\n\r\n",
        "flow\n1,5\n4\n2,25\n",
        ",flow\n0,1.5\n1,4\n2,2.25\n",
        ",0\n0,1.5\n1,4\n2,2.25\n",
        '"","x"\n"1",1.5\n"2",4\n"3",2.25\n',
        "  1990   1.5\n  1991   4\n  1992   2.25\n",
        "Datum;Höhe\n30.01.2020;1,5\n31.01.2020;4\n01.02.2020;2,25\n".encode("cp1252"),
        "date\tflow\n2020-03-01\t2.25\n2020-02-01\t4\n2020-01-01\t1.5\n".encode("utf-16"),
        "River gauge\ndate,flow,note\n01/02/2020,1.5,ok\n02/02/2020,4,\n01/03/2020,2.25,late\n",
        "year,month,flow\n1999,12,1.5\n2000,1,4\n2000,2,2.25\n",
        "year,flow\n2002,2.25\n2001,4\n2000,1.5\n",
    ],
)
def test_one_series_as_people_save_it(save, content):
    assert read_one(save(content)).tolist() == [1.5, 4, 2.25]


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ('day,sales\n1,"1,200"\n2,950\n3,"12,000.5"\n', [1200, 950, 12000.5]),
        ("0,7\n1,3\n2,9\n", [7, 3, 9]),
        ("1990,7\n1991,3\n1992,9\n", [7, 3, 9]),
        ("0,125\n0,250\n1,500\n", [0.125, 0.25, 1.5]),
        ("t,x\n1,5\n2,NA\n3,\n4,8\n", [5, np.nan, np.nan, 8]),
        ('x\n5\n""\n8\n\n2\n', [5, np.nan, 8, np.nan, 2]),
        ("5\n\n8\n\n2\n\n7\n", [5, 8, 2, 7]),
    ],
)
def test_commas_and_gaps(save, content, values):
    np.testing.assert_array_equal(read_one(save(content)), values)


def test_spreadsheet(tmp_path):
    table = pd.DataFrame({"date": pd.date_range("2020", periods=3), "flow": [1.5, 4, 2.25]})
    table.to_excel(tmp_path / "own.xlsx")
    assert read_one(tmp_path / "own.xlsx").tolist() == [1.5, 4, 2.25]


def test_wide_and_long_tables(save):
    wide = save("t,a,b\n1,5,7\n2,3,9\n3,4,1\n")
    np.testing.assert_equal(read_series(wide), {"a": [5, 3, 4], "b": [7, 9, 1]})
    assert read_one(wide, "b").tolist() == [7, 9, 1]
    long = save("series,t,value\na,0,5\nb,0,7\na,1,3\nb,1,9\n")
    np.testing.assert_equal(read_series(long), {"a": [5, 3], "b": [7, 9]})
    assert read_one(long, "b").tolist() == [7, 9]


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        ("", None, "empty"),
        ("just\nsome\nwords\n", None, "no column of numbers"),
        ("x\n1\n2\noops\n4\n", None, "line 4 has 'oops'"),
        ("1\n2\ninf\n", None, "line 3 has 'inf'"),
        ("a,b\n5,7\n3,9\n4,1\n", None, "--column"),
        ("a,b\n5,7\n3,9\n4,1\n", "c", "no column 'c'"),
        (bytes(range(256)), None, ""),
    ],
)
def test_errors_name_the_file_and_the_cause(save, content, column, cause):
    with pytest.raises(InputError, match=f"own.csv.*{cause}"):
        read_one(save(content), column)


def test_a_file_is_known_by_its_content_and_held_to_the_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        read_one(tmp_path / "absent.csv")
    (tmp_path / "false.xlsx").write_text("1\n2\n")
    assert read_one(tmp_path / "false.xlsx").tolist() == [1, 2]
    monkeypatch.setattr("forecasting.reading.files.MAX_BYTES", 3)
    with pytest.raises(InputError, match="larger than the limit"):
        read_one(tmp_path / "false.xlsx")
