import pandas as pd
import pytest

import nodelens as nl

CLEAN = "height,mass,kind\n1.5,60,a\n1.75,,b\n1.6,1200,a\n1.9,85,b\n1.7,66,b\n1.8,70,a\n"
EXPECTED = pd.DataFrame(
    {
        "height": [1.5, 1.75, 1.6, 1.9, 1.7, 1.8],
        "mass": pd.array([60, None, 1200, 85, 66, 70]),
        "kind": list("ababba"),
    },
    pd.Index(list("123456"), name="id"),
)


def read(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    return nl.read_table(tmp_path / "table.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Our survey\nMay 2020\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",,", ",?,").replace(",", "\t"),
        CLEAN.replace(",,", ",NA,").replace(",", " "),
        "".join(f"{row or ''},{line}\n" for row, line in enumerate(CLEAN.splitlines())),
        "".join(f"{row or 'ID'},{line}\n" for row, line in enumerate(CLEAN.splitlines()))
        + "Total,10.25,1481,\n",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text):
    pd.testing.assert_frame_equal(read(tmp_path, text), EXPECTED)


def test_workbooks_and_parquet_read_alike(tmp_path):
    EXPECTED.to_excel(tmp_path / "table.xlsx", index=False, startrow=2, startcol=1)
    EXPECTED.to_parquet(tmp_path / "table.parquet", index=False)
    for name in ("table.xlsx", "table.parquet"):
        pd.testing.assert_frame_equal(nl.read_table(tmp_path / name), EXPECTED)


def test_without_a_header_the_first_row_is_data(tmp_path):
    assert read(tmp_path, CLEAN.partition("\n")[2]).iloc[:, 0].tolist() == EXPECTED["height"].tolist()
    assert read(tmp_path, "0,1,2\n4,5,6.5\n7,8,9\n").shape == (2, 3)  # pandas numbers its columns
    assert read(tmp_path, "0,1,kind\n4,5,a\n7,8,b\n").shape == (2, 3)


def test_a_word_among_numbers_is_named(tmp_path):
    with pytest.raises(nl.InputError, match=r"Line 5: .*'height'.* 'tall' is not a number"):
        read(tmp_path, CLEAN.replace("1.9", "tall"))
