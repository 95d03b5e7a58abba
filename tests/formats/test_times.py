"""Times keep their precision, their century and their own clock."""

import datetime
import email.utils

import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg


def log(*times, name="date"):
    return pd.DataFrame({"source": "a", "target": "b", name: times}).to_csv(index=False)


def moments(graph):
    return graph.records["time"].tolist()


def utc(*texts):
    return [pd.Timestamp(text, tz="UTC") for text in texts]


def hours(graph, **options):
    counts = alg.rhythm(graph, **options).stack()
    return counts[counts > 0].index.tolist()


@pytest.mark.parametrize("spell", [str, lambda count: pd.Timestamp(count).isoformat()])
def test_nanoseconds_stay_apart_in_records_windows_and_saved_work(spell, read, tmp_path):
    counts = [1_600_000_000_000_000_007 + step for step in range(3)]
    graph = read(log(*map(spell, counts)))
    assert [moment.value for moment in moments(graph)] == counts
    assert len(graph.between(*moments(graph)[1:]).records) == 1
    for suffix in (".nodelens", ".csv"):
        assert moments(nl.read(nl.write(graph, tmp_path / f"saved{suffix}"))) == moments(graph)


def test_a_short_year_is_in_the_past_unless_it_continues_the_present(read):
    assert moments(read(log("30/01/58", "30/01/05"))) == utc("1958-01-30", "2005-01-30")
    assert moments(read(log("30-JAN-61"))) == utc("1961-01-30")
    year = datetime.date.today().year
    plan = read(log(f"30/01/{year % 100}", f"30/01/{(year + 4) % 100}"))
    assert [moment.year for moment in moments(plan)] == [year, year + 4]


def test_three_pairs_of_digits_are_asked_about(read):
    text = log("21-06-15", "22-07-16")
    assert "option yearfirst" in read(text).notes[0]
    with pytest.raises(nl.InputError, match="option yearfirst"):
        read(text, time="date")
    assert moments(read(text, yearfirst=True)) == utc("2021-06-15", "2022-07-16")
    assert moments(read(text, dayfirst=True)) == utc("2015-06-21", "2016-07-22")
    assert moments(read(log("98-06-15", "01-07-16"))) == utc("1998-06-15", "2001-07-16")


@pytest.mark.parametrize("zone", ["EST", "PDT", "GMT", "UT", "+0530", "-0700 (PDT)"])
def test_the_zones_of_mail(zone, read):
    text = f"Tue, 1 Jun 2021 23:30:00 {zone}"
    graph = read(log(text))
    assert moments(graph) == [email.utils.parsedate_to_datetime(text)]
    assert hours(graph) == [("Tue", 23)]


def test_iso_weeks_and_the_dates_of_git(read):
    weeks = [datetime.date.fromisocalendar(*week).isoformat() for week in ((2021, 1, 1), (2020, 53, 5))]
    assert moments(read(log("2021-W01", "2020-W53-5", name="week"))) == utc(*weeks)
    commits = read(log("Thu Apr 7 15:13:13 2005 -0700", "Mon Jan 15 09:00:00 2024 +0100"))
    assert moments(commits) == utc("2005-04-07 22:13:13", "2024-01-15 08:00")
    assert hours(commits) == [("Mon", 9), ("Thu", 15)]


def test_hours_are_those_of_the_logs_own_clock(read, tmp_path):
    graph = read(log("2024-01-08T00:30:00+09:00"))
    assert hours(graph) == hours(nl.read(nl.write(graph, tmp_path / "saved.nodelens"))) == [("Mon", 0)]
    assert hours(graph, utc_offset=0) == [("Sun", 15)]
    winter_and_summer = read(log(1704700800, 1720422000, name="time"), zone="europe/berlin")
    assert hours(winter_and_summer) == [("Mon", 9)]
    unzoned = read(log("2024-07-08 09:00"), zone="-04:00")
    assert (moments(unzoned), hours(unzoned)) == (utc("2024-07-08 13:00"), [("Mon", 9)])
    with pytest.raises(nl.InputError, match="no time zone"):
        read(log("2024-07-08"), zone="Mars")


def test_seconds_are_numbers_until_the_user_says_what_they_count(read):
    text = log(30_600, 41_000, name="timestamp")
    assert moments(read(text)) == [30_600, 41_000]
    assert hours(read(text, time_unit="seconds")) == [("Day 1", 8), ("Day 1", 11)]
    assert moments(read(log(1_600_000_000), time_unit="numbers")) == [1_600_000_000]


def test_a_year_a_month_and_a_day_in_three_columns_are_one_date(read):
    text = "Month,Day,Year,source,target\n11,13,1998,a,b\n2,1,2001,b,c\n"
    assert moments(read(text)) == utc("1998-11-13", "2001-02-01")
    assert moments(read(text, time="Year")) == [1998, 2001]


@pytest.mark.filterwarnings("ignore:This format has no place")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".gexf", ".graphml", ".json"])
def test_a_saved_log_keeps_its_clock_through_summer_time(suffix, read, tmp_path):
    graph = read(log("2013-03-08T13:00:00Z", "2013-03-11T12:00:00Z"), zone="America/New_York")
    again = nl.read(nl.write(graph, tmp_path / f"saved{suffix}"))
    assert (moments(again), hours(again)) == (moments(graph), [("Mon", 8), ("Fri", 8)])
