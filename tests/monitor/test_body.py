import io

from hypothesis import given
from hypothesis import strategies as st

from whyscale.monitor.body import Body


@given(st.lists(st.binary(max_size=6), max_size=4), st.lists(st.tuples(st.integers(0, 20), st.integers(-1, 9))))
def test_it_reads_as_its_parts_joined(parts, reads):
    ours, plain = Body(*parts), io.BytesIO(b"".join(parts))
    assert ours.seek(0, io.SEEK_END) == plain.seek(0, io.SEEK_END)
    for start, size in reads:
        assert (ours.seek(start), ours.read(size), ours.tell()) == (plain.seek(start), plain.read(size), plain.tell())
