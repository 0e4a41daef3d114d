"""One file, in any of the forms that people save a log in."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import msgspec

from whyscale.cluster.discovery.stamps import find_instant, find_time
from whyscale.cluster.testimony import Statement
from whyscale.errors import InputError
from whyscale.progress import Progress
from whyscale.sources.files.limits import MAX_OBJECT_BYTES, past_limit
from whyscale.sources.logs.calendar import Calendar, Stamps
from whyscale.sources.logs.gke import Visibility
from whyscale.sources.logs.karpenter import said_by_karpenter
from whyscale.sources.logs.ledger import Ledger
from whyscale.sources.logs.messages import Says, recognise

_KLOG = re.compile(r"[IWEF](\d{4} \d\d:\d\d):(\d\d\.\d{1,9}) +\d{1,10} [^\s\]]{1,300}\] ", re.ASCII)
_DOCUMENT = re.compile(r"\s*(?:\[\s*(?:[{\]]|$)|\{\s*$)")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_WRAPPED = ("log", "textPayload", "message", "@message", "line")
"""Where container runtimes and log services keep the line itself."""
_LONGEST_MESSAGE = 8000
_HALF_A_YEAR = 180 * 86_400


class LogFile:
    def __init__(self, name: str) -> None:
        self.name = name
        self.dated = Ledger()
        self.yearless = Ledger()
        self.visibility = Visibility()
        self.of_karpenter: list[Statement] = []
        self.shows_karpenter = False
        self.lines = self.recognised = self._first_bad_json = 0
        self._stamps = Stamps()
        self._prefixed: Calendar | None = None

    def read(self, stream: TextIO, progress: Progress) -> None:
        lines = enumerate(iter(lambda: stream.readline(MAX_OBJECT_BYTES), ""), 1)
        for number, line in lines:
            if not self.lines and _DOCUMENT.match(line):
                for start, value in self._values(line, number, stream):
                    self._count(self._record(value, start), progress)
            elif not line.isspace():
                self._count(self._line(line, number), progress)
        if self._first_bad_json and not self.is_log:
            raise self._damaged(self._first_bad_json)

    @property
    def is_log(self) -> bool:
        """Whether an autoscaler wrote any of it, even if nothing that whyscale reads."""
        has_lines = any(ledger.start <= ledger.end for ledger in (self.dated, self.yearless))
        return has_lines or self.shows_karpenter or self.visibility.count > 0

    def calendar(self) -> Calendar | None:
        """From the prefix of `kubectl logs --timestamps`, else from a full time within a message."""
        if self._prefixed:
            return self._prefixed
        # The first looks minutes ahead; the others look back, by any time up to the autoscaler's age.
        for says, lead in ((Says.RECHECK, 0), (Says.UNNEEDED_SINCE, _HALF_A_YEAR), (Says.COOLDOWN, _HALF_A_YEAR)):
            if (entry := self.yearless.latest(says)) and (time := find_time(entry.text)):
                offset = time.utcoffset()
                return Calendar.around(entry.time, time.timestamp() + lead, offset.total_seconds() if offset else 0)
        return None

    def _damaged(self, line: int) -> InputError:
        return InputError(f"{self.name}:{line}: this JSON is cut off or damaged; export it again.")

    def _count(self, recognised: bool, progress: Progress) -> None:
        self.lines += 1
        self.recognised += recognised
        if not self.lines % 50_000:
            progress(f"Reading {self.name}", self.lines)

    def _line(self, line: str, number: int) -> bool:
        header = _KLOG.search(line)
        brace = line.find("{", 0, header.start()) if header else line.find("{")
        if brace >= 0:
            try:
                record = msgspec.json.decode(line[brace:])
            except (ValueError, RecursionError):
                self._first_bad_json = self._first_bad_json or (0 if brace else number)
            else:
                return self._record(record, number)
        return header is not None and self._klog(header, line[: header.start()], number)

    def _klog(self, header: re.Match[str], prefix: str, number: int) -> bool:
        minute = self._stamps.minute(header[1])
        if minute is None:
            return False
        time = minute + float(header[2])
        if prefix and self.yearless.start > self.yearless.end and (instant := find_instant(prefix)):
            self._prefixed = Calendar.exactly(time, instant)
        return self._message(self.yearless, time, header.string[header.end() :], number)

    def _record(self, record: Any, number: int) -> bool:
        """A JSON line, a visibility event, Events, or a log service's wrapping of one of these or of a text line."""
        if not isinstance(record, dict):
            return False
        if isinstance(payload := record.get("jsonPayload"), dict):
            record = {"timestamp": record.get("timestamp")} | payload
        if isinstance(items := record.get("items"), list):
            return sum(self._karpenter(item, number) for item in items) > 0
        if self._karpenter(record, number):
            return True
        text, stamp = record.get("msg"), record.get("ts")
        if isinstance(text, str) and isinstance(stamp, float | int) and 0 < stamp < 2**43:
            # klog writes milliseconds; collectors that rewrite the field write seconds.
            return self._message(self.dated, stamp / 1000 if stamp > 2**33 else stamp, text, number)
        for key in _WRAPPED:
            if isinstance(line := record.get(key), str):
                return self._unwrapped(line, str(record.get("time") or record.get("timestamp")), number)
        return self.visibility.note(record, f"{self.name}:{number}")

    def _karpenter(self, record: Any, number: int) -> bool:
        said = said_by_karpenter(record, self.name, number)
        self.shows_karpenter |= said is not None
        self.of_karpenter += said or ()
        return bool(said)

    def _unwrapped(self, line: str, received: str, number: int) -> bool:
        if line.startswith("{"):
            return self._line(line, number)
        if header := _KLOG.search(line):
            return self._klog(header, received, number)
        # Some collectors parse the header away. Without it, only a known message shows whose line it is.
        time = find_instant(received) if recognise(line[:_LONGEST_MESSAGE].rstrip()) else None
        return time is not None and self._message(self.dated, time, line, number)

    def _message(self, ledger: Ledger, time: float, text: str, number: int) -> bool:
        if time < ledger.start:
            ledger.start = time
        if time > ledger.end:
            ledger.end = time
        message = recognise(text[:_LONGEST_MESSAGE].rstrip())
        if message:
            ledger.note(time, number, self.name, message)
        return message is not None

    def _values(self, text: str, line: int, stream: TextIO) -> Iterator[tuple[int, Any]]:
        """The items of a JSON array, or indented objects one after another, each with the line that it starts on."""
        decode, at = json.JSONDecoder().raw_decode, 0
        while True:
            gap = _BETWEEN_VALUES.match(text, at)
            start = gap.end() if gap else at
            line, at = line + text.count("\n", at, start), start
            try:
                end = decode(text, at)[1]
                # Only json can find where a value ends, but it lets through half characters that nothing can print.
                value = msgspec.json.decode(text[at:end])
            except (ValueError, RecursionError) as error:
                if len(text) - at > MAX_OBJECT_BYTES:
                    raise past_limit(f"{self.name}:{line}", "one object", MAX_OBJECT_BYTES) from error
                if more := stream.read(max(2**20, len(text) - at)):
                    text, at = text[at:] + more, 0
                    continue
                if at == len(text):
                    return
                raise self._damaged(line) from error
            yield line, value
            line, at = line + text.count("\n", at, end), end
