import { aroundUnknowns } from "../../../runtime-lib/placeholders.js";
import { field } from "../../../runtime-lib/values.js";
import { TOOLS } from "../../builtins/tools.js";
import type { PlannedStep } from "./findings.js";

/** The step with its URL as a request spells it. Secrets go first, since they would not be recognised afterwards. */
export function withSentUrl(planned: PlannedStep, redact: (value: unknown) => unknown): PlannedStep {
  const { step } = planned.place;
  const name = step.kind === "tool" && TOOLS.get(step.tool.text)?.urlField;
  if (!name) return planned;
  const calls = planned.calls.map((call) => {
    const url = redact(field(call.with, name));
    if (typeof url !== "string") return call;
    return { ...call, with: { ...(call.with as object), [name]: aroundUnknowns([url], asSent) } };
  });
  return { ...planned, calls };
}

/** The scheme and the host stay as they are, since they may not be known. */
const asSent = (url: string) =>
  url.replace(/^((?:\w+:\/\/)?[^/?#]*\/?)(.*)/s, (_, origin: string, rest: string) => {
    const anywhere = "http://host/";
    return origin + new URL(anywhere + rest).href.slice(anywhere.length);
  });
