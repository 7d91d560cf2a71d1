import pytest

from rentaldue.audit.estimator import Forecast
from rentaldue.audit.sample_table import read_sample
from rentaldue.errors import InputError

CLEAN = "confidence,correct,determination\n0.85,1,keyless\n,,keyed\n0.3,0,\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        b"My run\n\nCorrect;Confidence;Determination\nTRUE;0,85;Keyless\n;;keyed\n\nno;30%;keyed",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "rows.csv").write_bytes(saved)
    sample = read_sample(tmp_path / "rows.csv")
    assert sample.forecasts == [Forecast(0.85, True, True), Forecast(0.3, False, False)]
    assert (sample.unanswered, sample.planned) == (1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "85,1,keyed", "row 5: '85' is not a confidence"),
        (CLEAN + "nan,1,keyed", "'nan' is not a confidence"),
        (CLEAN + "-0.1,1,keyed", "'-0.1' is not a confidence"),
        (CLEAN + "0.5,,keyed", "'' cannot stand under correct"),
        (CLEAN + "0.5,1,maybe", "'maybe' cannot stand under determination"),
        (CLEAN + "0,5,1,keyed", "this row has 4 cells"),
        (CLEAN + "0.5,1,keyed\n" * 50_000, "limit of 50,000 rows"),
        ("p,hit\n0.5,1", "has no row of headings"),
    ],
    ids=range(8),
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "rows.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_sample(tmp_path / "rows.csv")
