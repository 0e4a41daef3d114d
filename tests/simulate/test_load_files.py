"""CSV as people, spreadsheets and Grafana save it."""

import pytest

from whyscale.errors import InputError
from whyscale.sources.load import read_load

SAME = {
    "plain": "seconds,cpu\n0,1.5\n60,2\n",
    "quantities and durations": "time,cpu\n0s,1500m\n1m,2\n",
    "Grafana's default": '\ufeff"Time","cpu"\r\n2026-03-02 12:00:00,1.50\r\n2026-03-02 12:01:00,2\r\n',
    "Grafana for Excel": 'sep=,\n"Time","cpu"\n1772452800000,1.5\n1772452860000,2\n',
    "Unix seconds": "t,cpu\n1772452800,1.5\n1772452860,2",
    "two time zones": "t,cpu\n2026-03-02T12:00:00Z,1.5\n2026-03-02T13:01:00+01:00,2\n",
    "a German spreadsheet": "Zeit;cpu\n02.03.2026 12:00;1,5\n02.03.2026 12:01;2\n",
    "an American spreadsheet": "Time,cpu\n3/2/2026 11:59 AM,1.5\n3/2/2026 12:00 PM,2\n",
    "a day that cannot be a month": "Time,cpu\n13/02/2026 23:59,1.5\n14/02/2026 00:00,2\n",
    "times of day, and tabs": "Time\tcpu\n9:59\t1.5\n10:00\t2\n",
    "a title, empty rows and a margin": "Load test,,\n,,\n,seconds,cpu,\n,0,1.5,\n,,,\n,60,2,\n",
    "the newest row first": "seconds,cpu\n60,2\n0,1.5\n",
    "units in the header": "time (min),cpu (millicores)\n0,1500\n1,2000\n",
    "Kibana's dates": '@timestamp,cpu\n"Mar 2, 2026 @ 12:00:00.000",1.5\n"Mar 2, 2026 @ 12:01:00.000",2\n',
    "a spreadsheet's month names": "Time,cpu\n28-Feb-26 23:59,1.5\n1-Mar-26 0:00,2\n",
    "a long date": 't,cpu\n"Monday, March 2, 2026 11:59 AM",1.5\n"Monday, March 2, 2026 12:00 PM",2\n',
    "columns of labels and notes": "Time,namespace,cpu,note\n0,shop,1.5,\n60,shop,2,sale began\n",
    "the date and the time apart": "Date,Time,cpu\n2026-03-02,23:59,1.5\n2026-03-03,00:00,2\n",
    "thousands beside decimals": 'seconds,cpu (m)\n0,"1,500.0"\n60,"2,000"\n',
}


def read(tmp_path, text):
    (tmp_path / "load.csv").write_bytes(text.encode())
    return read_load(str(tmp_path / "load.csv"))


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_forms(text, tmp_path):
    assert read(tmp_path, text) == {"cpu": ([0, 60], [1500, 2000])}


def test_grafanas_formatted_values_and_its_gaps(tmp_path):
    columns = read(tmp_path, "Time,memory,rps\n0,1.5 GiB,1.2K req/s\n60,512 MiB,\n")
    assert columns["memory"].values == [1536 * 2**20 * 1000, 512 * 2**20 * 1000]
    assert columns["rps"].values == [1_200_000, None]


REFUSED = {
    "day or month": ("t,cpu\n01/02/2026,1\n02/02/2026,2\n", ":3: .*either the day or the month"),
    "thousands or decimals": ('t,cpu\n0,"1,234"\n', ":2: '1,234' could be 1.234 or 1234"),
    "the same with semicolons": ("t;cpu\n0;1.234\n", ":2: '1.234' could be"),
    "a bare decimal comma": ("t,cpu\n0,1,5\n", ":2: it has a value under no heading"),
    "a percentage": ("t,cpu\n0,45%\n", ":2: '45%' is a percentage"),
    "memory with no unit": ("t,memory\n0,512\n", ":2: '512' would be bytes"),
    "a negative value": ("t,cpu\n0,-1\n", ":2: '-1' is negative"),
    "a word": ("t,cpu\n0,1\n60,high\n", ":3: 'high' is not an amount"),
    "a row of totals": ("t,cpu\n0,1\nTotal,1\n", ":3: 'Total' is not a number of seconds"),
    "a repeated hour": ("t,cpu\n2026-10-25 02:00,1\n2026-10-25 02:00,2\n", ":3: an earlier row has the same time"),
    "day numbers": ("t,cpu\n46083.5,1\n46083.51,2\n", ":2: .*day number"),
    "a row for each pod": ("t,pod,cpu\n0,a,1\n0,b,2\n", ":3: .*one total for each"),
    "only text": ("t,pod\n0,a\n", ":1: the column 'pod' holds text"),
    "no header": ("0,1\n60,2\n", ":1: no header"),
    "one name twice": ("t,cpu,cpu\n0,1,2\n", ":1: two columns"),
    "an empty column": ("t,cpu\n0,\n", ":1: the column 'cpu' has no values"),
    "nothing": ("", ": no row has a time"),
    "the time last": ("cpu,seconds\n1,0\n2,60\n", ":1: the column 'seconds' must be the first"),
    "midnight with no date": ("t,cpu\n23:59,1\n0:00,2\n", ":3: '0:00' may be on another day"),
    "a workbook": ("PK\x03\x04", ": it is a workbook"),
}


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_wrong_or_unclear_is_named(text, message, tmp_path):
    with pytest.raises(InputError, match=rf"load\.csv{message}"):
        read(tmp_path, text)


def test_a_public_trace(public_samples):
    (totals,) = read_load(str(public_samples / "traces" / "elb_request_count_8c0756.csv")).values()
    assert (len(totals.seconds), totals.seconds[1], totals.values[0]) == (4032, 300, 94_000)
