from datetime import date

import pytest

from forecast.channel.events import events_text, parse_events
from forecast.covariates import EVENT, Event

DAY, NEXT = date(2027, 1, 10), date(2027, 1, 11)


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("2027-1-10\n\n 2027/01/11 ", [Event(DAY), Event(NEXT)]),
        ("2027-01-10 2027-01-11; 2027-01-10,", [Event(DAY), Event(NEXT)]),
        ("2027-01-10 18:30 live stream", [Event(DAY, "live stream")]),
        ("2027-01-10, 2027-01-11, sale, 2.5", [Event(DAY, "sale", 2.5), Event(NEXT, "sale", 2.5)]),
        ("2027-01-10\tadvert\t250\t", [Event(DAY, "advert", 250)]),
        ("2027-01-10, 250", [Event(DAY, EVENT, 250)]),
        ("2027-01-10, Episode 12, 1", [Event(DAY, "Episode 12")]),
    ],
)
def test_lines_as_people_type_them(text, events):
    assert parse_events(text) == (tuple(events), [])


@pytest.mark.parametrize(
    "line",
    ["10/01/2027", "2027-02-30", "2027-01-11 2027-13-01", "2027-01-11 sale 200", "2027-01-11, sale, 1,200",
     "2027-01-11, sale, -4", "2027-01-11, sale, 1e99"],
)  # fmt: skip
def test_an_unclear_line_is_named_and_the_others_are_kept(line):
    events, [problem] = parse_events(f"2027-01-10\n{line}")
    assert events == (Event(DAY),) and line in problem


def test_events_are_written_as_they_are_read():
    events = (Event(DAY, "12"), Event(DAY, EVENT, 0.25), Event(DAY, 'a, "b"; c', 1e15), Event(NEXT))
    assert parse_events(events_text(events)) == (events, [])
