import { Cron, type CronOptions } from "croner";

const FIELDS = {
  second: "second (0-59)",
  minute: "minute (0-59)",
  hour: "hour (0-23)",
  day: "day of the month (1-31)",
  month: "month (1-12, or JAN-DEC)",
  dayOfWeek: "day of the week (0-7, or SUN-SAT)",
  year: "year",
};

/** As cron(8) reads a pattern, and as it treats the hour that a change of the clocks skips or repeats. */
const LIKE_CRON: CronOptions = { sloppyRanges: true, fixedTimeRule: "no-wildcard" };

/** Gives the schedule, not yet started, or else what is wrong with it. */
export function readSchedule(given: string, timezone: string | undefined): Cron | string {
  const pattern = given.trim().replace(/\s+/g, " ");
  const options = { ...LIKE_CRON, timezone };
  if (!Cron.validate("* * * * *", options).valid)
    return `There is no time zone ${timezone}. --timezone takes a name such as Europe/Berlin or UTC.`;

  const parts = pattern.split(" ");
  if (!pattern.startsWith("@") && (parts.length < 5 || parts.length > 7)) {
    const example = '"0 9 * * 1-5" is minute, hour, day of the month, month and day of the week.';
    return `--cron takes five fields in one pair of quotes, but "${pattern}" has ${pattern ? parts.length : 0}. ${example}`;
  }
  // Croner would take a pattern with a colon for a date.
  const withColon = parts.findIndex((part) => part.includes(":"));
  if (withColon !== -1) return pointAt(parts, withColon, "A field cannot hold a time of day");

  const verdict = Cron.validate(pattern, options);
  if (!verdict.valid) {
    const cause = verdict.message.replace(/^Cron\w*: (Syntax error, |configuration entry \d+ \(.*\) )?/, "");
    if (verdict.field) return pointAt(parts, namesOf(parts).indexOf(verdict.field), cause);
    return `--cron cannot take "${pattern}": ${pattern.startsWith("@") ? "use @hourly, @daily, @weekly, @monthly or @yearly." : cause}`;
  }
  const schedule = new Cron(pattern, options);
  return schedule.nextRun() ? schedule : `--cron "${pattern}" names no time that is still to come.`;
}

/** Five fields begin with the minute, and more with the second. */
const namesOf = (parts: string[]) => Object.keys(FIELDS).slice(parts.length === 5 ? 1 : 0) as (keyof typeof FIELDS)[];

function pointAt(parts: string[], index: number, cause: string): string {
  const marks = parts.slice(0, index + 1).map((part, at) => (at === index ? "^" : " ").repeat(part.length));
  const name = FIELDS[namesOf(parts)[index] ?? "year"];
  return `--cron has a mistake in field ${index + 1}, the ${name}:\n  ${parts.join(" ")}\n  ${marks.join(" ")} ${cause}`;
}
