// The pit shows and reads every time in the table's zone, as its reports do, wherever this device is.

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

export function clockFor(tablesZone) {
  const zone = isKnown(tablesZone) ? tablesZone : "UTC";
  const format = (options, locale = "en-GB") => {
    const formatter = new Intl.DateTimeFormat(locale, { timeZone: zone, ...options });
    return (stamp) => formatter.format(new Date(stamp));
  };
  const time = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
  const day = { day: "numeric", month: "short" };
  // Swedish writes a date and a time as ISO 8601 does.
  const wallClock = format({ dateStyle: "short", timeStyle: "medium" }, "sv");
  const offsetAt = (ms) => Date.parse(`${wallClock(ms).replace(" ", "T")}Z`) - ms;

  /** When the clock shows this minute: twice on the night that it goes back, and never when it skips it. */
  function moments(typed) {
    const wall = Date.parse(`${typed}Z`);
    const either = [-DAY_MS, DAY_MS].map((shift) => wall - offsetAt(wall + shift));
    const real = either.filter((ms) => ms + offsetAt(ms) === wall);
    return real.length ? real : [either[0]];
  }
  return {
    zone,
    time: format(time),
    exactTime: format({ ...time, fractionalSecondDigits: 3 }),
    dayAndTime: format({ ...day, ...time }),
    full: format({ ...day, year: "numeric", ...time, timeZoneName: "short" }),
    // A time is typed to the minute, and means all of that minute. Each gives the API's spelling, or null.
    startOf: (typed) => typed && new Date(Math.min(...moments(typed))).toISOString(),
    endOf: (typed) => typed && new Date(Math.max(...moments(typed)) + MINUTE_MS).toISOString(),
  };
}

/** An old browser may not have heard of a new zone. */
function isKnown(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
