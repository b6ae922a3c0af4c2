import { Cron } from "croner";
import { messageOf } from "../../../runtime-lib/errors.js";

const SHORTEST_INTERVAL_MINUTES = 5;
/** POSIX cron, with the names of months and days. Croner knows more than that, and GitHub does not. */
const FIELD = /^([\d*,/-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)+$/i;

export function refuseSchedule(pattern: string): string | undefined {
  const refusal = (reason: string) => `GitHub cannot keep the schedule "${pattern}": ${reason}.`;
  const fields = pattern.split(" ");
  if (fields.length !== 5 || !fields.every((field) => FIELD.test(field)))
    return refusal('it takes five fields of POSIX cron, such as "30 6 * * MON-FRI"');
  if (/(?<!\/)7/.test(fields[4] ?? "")) return refusal("Sunday is 0 or SUN");
  try {
    // An hour has no more starts than this, and the next hour's first.
    const times = new Cron(pattern, { utcOffset: 0 }).nextRuns(62, new Date(0)).map(Number);
    if (times.length === 0) return refusal("no such day comes");
    return times.some((time, index) => (times[index + 1] ?? Infinity) - time < SHORTEST_INTERVAL_MINUTES * 60_000)
      ? refusal(`its runs must be ${SHORTEST_INTERVAL_MINUTES} minutes apart`)
      : undefined;
  } catch (error) {
    return refusal(messageOf(error).replace(/^CronPattern: |\.$/g, ""));
  }
}
