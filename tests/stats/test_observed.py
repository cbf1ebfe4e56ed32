from fractions import Fraction

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from pyprobe import InputError, LimitError
from pyprobe.stats import read_observed

COUNTS = {7: 2, 9: 1, 12: 3}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("observed") / "results.csv"

    def counts(text, **options):
        path.write_bytes(text.encode())
        sample = read_observed(path, **options)
        return dict(zip(sample.outcomes, sample.weights, strict=True))

    return counts


@pytest.mark.parametrize(
    "text",
    [
        "7\n12\n9\n12\n7\n12\n",
        "7,12,9,12,7,12",
        "7 12 9 12 7 12\n",
        "Totals,7,12,9,12,7,12\n",
        "\ufefftotal\r\n7\r\n12\r\n\r\n9\r\n12\r\n7\r\n12\r\n",
        "Results of 6 matches\n\nAugenzahl\n7\n12\n9\n12\n7\n12\n",
        "Results\nClass 7b\n7\n12\n9\n12\n7\n12\n",
        "total\n7\n12\n9\ntotal\n12\n7\n12\n",
        "match,total\n1,7\n2,12\n3,9\n4,12\n5,7\n6,12\n",
        "match,total\n1,7\n2,12\n3,9\n4,12\n5,7\n6,12\nAverage,10\n",
        ",total\n0,7\n1,12\n2,9\n3,12\n4,7\n5,12\n",
        "Name,Turns\nA,7\nB,12\nC,9\nD,12\nE,7\nF,12\n",
        "Name,Turns\nA,7\nB,12\nC,9\nName,Turns\nD,12\nE,7\nF,12\n",
        "A,7\nB,12\nC,9\nD,12\nE,7\nF,12\n",
        "Dice,Card,Total,Won\n3,4,7,no\n2,10,12,no\n8,1,9,no\n6,6,12,no\n5,2,7,no\n9,3,12,no\n",
        "7,2\n9,1\n12,3\n",
        "total,count\n7,2\n8,0\n9,1\n10,\n12,3\n",
        "count,total\n2,7\n1,9\n3,12\n",
        "\ufeffOur game;\n;\nTotal;Count\n7;2\n\n9;1\n;\n12;3\n",
        "Class;7\nMatches;6\n\nSumme;Anzahl\n7;2\n9;1\n12;3\n",
        "Results of 6 matches\n7 2\n9 1\n12 3\n",
        "# made by hand\ntotal\tfrequency\n7.0\t2.0\n9.0\t1.0\n12.0\t3.0\n",
        "Total,Expected,Observed\n7,1.5,2\n9,2.5,1\n12,2,3\nSum,6,6\n\nSource: class 7b\n",
        "Our game\nTotal,7,9,12\nCount,2,1,3\n",
        "Total,7,9,12,Sum\nCount,2,1,3,6\n",
        "7,9,12\n2,1,3\n",
    ],
)
def test_every_form_of_one_sample_reads_the_same(read, text):
    assert read(text) == COUNTS


def test_outcomes_may_be_negative_or_fractions(read):
    assert read("total;count\n-1;2\n2,5;1\n") == {-1: 2, Fraction(5, 2): 1}


def test_row_numbers_or_faces_must_be_told_apart(read):
    text = "1,5\n2,3\n3,5\n"
    with pytest.raises(InputError, match="--layout"):
        read(text)
    assert read(text, layout="counts") == read("face,n\n" + text) == {1: 5, 2: 3, 3: 5}
    assert read(text, cells="B:B") == {3: 1, 5: 2}
    assert read(text, layout="list") == {1: 1, 2: 1, 3: 2, 5: 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("total,count\n", "no numbers"),
        ("total,count\n7,0\n", "no observed results"),
        ("7\n1O\n9\n", "cell A2.*'1O'"),
        ("1O\n7\n9\n", "cell A1.*'1O'"),
        ("total\n1O\n7\n9\n", "cell A2.*'1O'"),
        ("total\nseven\n7\n9\n", "cell A2.*'seven'"),
        ("#N/A\n7\n9\n", "cell A1.*#N/A"),
        ("7\n9\ntwelve\n", "cell A3"),
        ("ace,4\n2,5\n3,7\n", "cell A1.*'ace'"),
        ("total,count\n7,-1\n", "cell B2.*at least 0"),
        ("total,count\n7,1.5\n", "cell B2.*whole"),
        ("total,count\n7,1\n,2\n", "cell A3.*empty"),
        ("total,count\n7,1\n7,2\n", "cell A3.*already"),
        ("total,count\n7,1\n8 or more,1\n", "cell A3"),
        ("total,count\n7,1\n8,2\nSum,4\n", "cell B4.*add up to 3, not 4"),
        ("total,count\nlow,1\nhigh,2\n", "no numbers as their outcomes"),
        ("3,4\n3,5\n1,2\n", "not clear"),
        ("games,total\n1,9\n2,7\n3,12\n", "not clear"),
        ("total,count\n7,\n8,\n", "cell B2.*'count' holds no numbers"),
        ("match,total\n1,\n2,\n", "only the column headed 'match'"),
        ("3,4\n", "not clear"),
        ("Name,Turns,Seconds\nAnn,5,60\nBo,6,75\nCy,4,80\n", "not clear.*--cells B:B"),
        ("Ann,4,60\nBo,5,75\nCy,6,80\n", "not clear"),
        ("Total,Roll\n7,1\n2,2\n11,3\n", "not clear"),
        ("Score,Age\n4,12\n7,13\n9,12\n", "not clear"),
        ("7,8,9,4,5\n3,4,7,7,8\n", "not clear"),
        ("7,3\n11,4\n5,7\n", "not clear"),
        ("roll,total\n1,9\n2,7\n3,9\n", "not clear"),
        ("name,turns,moves\nA,3,5\nB,3,5\n", "not clear"),
        ("name,turns,moves\nA,3,5\nB,4,6\n", "not clear"),
        ("Total,Anzahl,Prozent\n7,1,25\n8,3,75\n9,0,0\n", "not clear"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=rf"results\.csv.*{message}"):
        read(text)


def test_too_many_rounds(read):
    assert read(f"total,count\n7,{10**15}\n") == {7: 10**15}
    with pytest.raises(LimitError, match=r"results\.csv"):
        read(f"total,count\n7,{10**15 + 1}\n")


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Played on Friday")
        sheet = book.add_worksheet("Results")
        sheet.write("B2", "Our game")
        sheet.write_column("B4", ["Total", *COUNTS, "Sum"])
        sheet.write_column("C4", ["Count", *COUNTS.values(), 6])
    sample = read_observed(tmp_path / "class.xlsx", sheet="Results")
    assert (sample.outcomes, sample.weights) == ((7, 9, 12), (2, 1, 3))


PIECES = ["1", "2", "7", "-3", "2.5", "1e9", "1/0", "", "total", "count", "match", "Sum", "#N/A"]
PIECES += ["x y", "# a", '"', "1O"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=4), max_size=5),
    st.sampled_from(",;\t "),
    st.sampled_from([None, "list", "counts"]),
)
def test_any_table_is_read_or_refused_by_name(read, rows, separator, layout):
    try:
        outcome = sum(read("\n".join(map(separator.join, rows)), layout=layout).values()) > 0
    except InputError as error:
        outcome = "results.csv" in str(error)
    assert outcome
