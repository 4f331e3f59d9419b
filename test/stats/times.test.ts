import { expect, test } from "vitest";
import { dueDay } from "../../src/stats/digest.ts";
import { parseSince } from "../../src/stats/since.ts";

const now = Date.parse("2026-03-10T12:00:00Z");

test.each([
  ["12h", "2026-03-10T00:00:00Z"],
  [" 7 Days ", "2026-03-03T12:00:00Z"],
  ["1w", "2026-03-03T12:00:00Z"],
  ["2026-03-01", "2026-03-01T00:00:00Z"],
  ["2026-03-01T09:30:00+05:30", "2026-03-01T04:00:00Z"],
  ["999999w", "1970-01-01T00:00:00Z"],
])("since %j", (text, instant) => {
  expect(parseSince(text, now)).toBe(Date.parse(instant));
});

test.each(["", "7", "-1d", "3m", "01/02/2026", "2026-02-30", "2026-03-01T09:30:00", "2027-01-01"])(
  "since %j is refused",
  (text) => {
    expect(() => parseSince(text, now)).toThrow(/^since /);
  },
);

test.each([
  ["Asia/Kolkata", 1, 9, "2026-03-09T03:29:59Z", undefined],
  ["Asia/Kolkata", 1, 9, "2026-03-09T03:30:00Z", "2026-03-09"],
  ["Asia/Kolkata", 1, 9, "2026-03-11T03:29:00Z", "2026-03-09"],
  ["Asia/Kolkata", 1, 9, "2026-03-11T03:30:00Z", undefined],
  ["UTC", 6, 23, "2026-03-08T00:10:00Z", "2026-03-07"],
  ["UTC", 0, 0, "2026-03-08T00:10:00Z", "2026-03-08"],
  // New York has no 02:00 on this Sunday.
  ["America/New_York", 0, 2, "2026-03-08T07:00:00Z", "2026-03-08"],
])("in %s a digest for weekday %i at %i h is, at %s, that of %s", (zone, weekday, hour, at, day) => {
  expect(dueDay({ channel: "C0AUDIT", weekday, hour }, zone, Date.parse(at))).toBe(day);
});
