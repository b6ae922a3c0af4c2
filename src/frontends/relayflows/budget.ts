import { millisecondsOf } from "../../duration.js";
import type { Budget } from "../../ir/workflow.js";
import { type Dialect, keysIn } from "./dialect.js";
import type { StrictFields } from "./strict-fields.js";

const SHORT_KEYS = ["tokens", "dollars", "wallclock"];
const LONG_KEYS = ["maxTokensIn", "maxTokensOut", "maxTokens", "maxWallclockMs", "maxDollars", "window", "pricing"];

export function readBudget(flow: StrictFields, dialect: Dialect): Budget | undefined {
  if (flow.node("budget")?.kind === "scalar") return readRate(flow);
  const longKeys = keysIn(dialect, LONG_KEYS);
  const fields = flow.nested("budget", [...SHORT_KEYS, ...longKeys]);
  if (!fields) return undefined;
  const [short, long] = [SHORT_KEYS, longKeys].map((keys) => keys.find((key) => fields.has(key)));
  if (short && long) fields.exclusive(short, long);
  return short ? readShort(fields) : readLong(fields, dialect);
}

function readRate(flow: StrictFields): Budget | undefined {
  const rate = flow.matching(
    "budget",
    /^\$\d+(\.\d{1,6})?\/(run|day)$/,
    "a mapping, or dollars as in `$0.10/run` or `$20/day`",
  );
  return rate && { maxUsd: Number.parseFloat(rate.text.slice(1)), perDay: rate.text.endsWith("day") || undefined };
}

function readShort(fields: StrictFields): Budget {
  const wallclock = fields.matching("wallclock", /^\d+(ms|[smhd])$/, "digits and a unit, as in `90s`, `10m` or `2h`");
  return {
    maxTokens: fields.number("tokens"),
    maxUsd: fields.number("dollars", { whole: false }),
    maxTimeMs: wallclock && millisecondsOf(wallclock.text),
  };
}

function readLong(fields: StrictFields, { key }: Dialect): Budget {
  fields.choice("pricing", ["frozen"]);
  const dollars = fields.matching(key("maxDollars"), /^\d+(\.\d+)?$/, 'a decimal in quotes, as in `"0.50"`');
  return {
    maxInputTokens: fields.number(key("maxTokensIn")),
    maxOutputTokens: fields.number(key("maxTokensOut")),
    maxTokens: fields.number(key("maxTokens")),
    maxTimeMs: fields.number(key("maxWallclockMs")),
    maxUsd: dollars && Number(dollars.text),
    perDay: fields.choice("window", ["day"]) && true,
  };
}
