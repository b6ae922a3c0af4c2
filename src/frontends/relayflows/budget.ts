import type { Budget } from "../../ir/workflow.js";
import { millisecondsOf } from "../../support/duration.js";
import type { Dialect } from "./dialect.js";
import { DECIMAL, RATE, SHORT_BUDGET_KEYS, WALLCLOCK } from "./keys.js";
import type { StrictFields } from "./strict-fields.js";

export function readBudget(flow: StrictFields, dialect: Dialect): Budget | undefined {
  if (flow.node("budget")?.kind === "scalar") return readRate(flow);
  const fields = flow.nested("budget");
  if (!fields) return undefined;
  const given = Object.keys(dialect.flow.properties.budget?.properties ?? {}).filter((key) => fields.has(key));
  const [short, long] = [true, false].map((isShort) => given.find((key) => key in SHORT_BUDGET_KEYS === isShort));
  if (short && long) fields.exclusive(short, long);
  return short ? readShort(fields) : readLong(fields, dialect);
}

function readRate(flow: StrictFields): Budget | undefined {
  const rate = flow.matching("budget", RATE, "a mapping, or dollars as in `$0.10/run` or `$20/day`");
  return rate && { maxUsd: Number.parseFloat(rate.text.slice(1)), perDay: rate.text.endsWith("day") || undefined };
}

function readShort(fields: StrictFields): Budget {
  const wallclock = fields.matching("wallclock", WALLCLOCK, "digits and a unit, as in `90s`, `10m` or `2h`");
  return {
    maxTokens: fields.number("tokens"),
    maxUsd: fields.number("dollars"),
    maxTimeMs: wallclock && millisecondsOf(wallclock.text),
  };
}

function readLong(fields: StrictFields, { key }: Dialect): Budget {
  fields.choice("pricing");
  const dollars = fields.matching(key("maxDollars"), DECIMAL, 'a decimal in quotes, as in `"0.50"`');
  return {
    maxInputTokens: fields.number(key("maxTokensIn")),
    maxOutputTokens: fields.number(key("maxTokensOut")),
    maxTokens: fields.number(key("maxTokens")),
    maxTimeMs: fields.number(key("maxWallclockMs")),
    maxUsd: dollars && Number(dollars.text),
    perDay: fields.choice("window") ? true : undefined,
  };
}
