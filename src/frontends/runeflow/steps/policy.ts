import type { FanOut, Jump, Policy } from "../../../ir/workflow.js";
import type { Fields } from "../../shared/fields.js";
import type { Node } from "../../shared/tree.js";
import { readBudget } from "../frontmatter.js";
import type { StepFields } from "./context.js";
import { readVerifications } from "./verify.js";

/** The keys that all kinds of step share. `outer` reads without the step's own `item` in scope. */
export function readPolicy(step: StepFields, outer: StepFields, ids: ReadonlySet<string>): Policy {
  const { fields, values } = step;
  const command = (key: string) => {
    const scalar = fields.scalar(key, "a command");
    return scalar && values.command(scalar);
  };
  return {
    skipIf: step.expression("skip_if"),
    next: readJump(fields, "next", ids),
    fallback: readJump(fields, "fallback", ids),
    allowFailure: fields.boolean("allow_failure"),
    failMessage: step.text("fail_message"),
    retry: fields.number("retry"),
    retryOn: fields.list("retry_on")?.flatMap((item) => readReason(fields, item) ?? []),
    retryDelayMs: fields.duration("retry_delay", { min: 0 }),
    backoff: fields.choice("retry_backoff", ["linear", "exponential"]) === "exponential" ? "exponential" : undefined,
    timeoutMs: hasNoTimeout(fields) ? undefined : fields.duration("timeout"),
    cache: fields.boolean("cache") === false ? false : undefined,
    rerun: fields.choice("rerun", ["always"]),
    recovery: fields.choice("recovery", ["retry", "manual", "reset"]),
    doneIf: command("done_if"),
    before: command("before"),
    after: command("after"),
    folder: readFolder(fields),
    label: fields.string("label"),
    budget: readBudget(fields),
    verify: fields.has("verify") ? readVerifications(fields, values.with("result")) : undefined,
    fanOut: readFanOut(step, outer),
    needs: fields.names("needs"),
  };
}

function hasNoTimeout(fields: Fields): boolean {
  const node = fields.node("timeout");
  return node?.kind === "scalar" && node.value === "none";
}

const RETRY_REASONS = ["verification_failed", "timeout", "crashed", "worker_error"] as const;

function readReason(fields: Fields, item: Node) {
  const reason = RETRY_REASONS.find((known) => item.kind === "scalar" && item.value === known);
  return reason ?? fields.reject("retry_on", item, `a list of ${RETRY_REASONS.join(", ")}`);
}

function readFolder(fields: Fields): string | undefined {
  const scalar = fields.scalar("folder");
  if (!scalar || !/^\/|(^|\/)\.\.(\/|$)|\{\{/.test(scalar.text.value)) return scalar?.text.value;
  return fields.reject("folder", scalar, "a fixed path inside the run's artifacts");
}

function readFanOut(step: StepFields, outer: StepFields): FanOut | undefined {
  const items = outer.expression("each");
  if (!items) return undefined;
  const node = step.fields.node("key");
  const key = node?.kind === "scalar" && node.text.value.includes("{{") ? step.value("key") : step.expression("key");
  return { items, concurrency: outer.count("concurrency"), key };
}

/** A step that is named `end` or `fail` wins over the word. */
export function readJump(
  fields: Fields,
  key: string,
  ids: ReadonlySet<string>,
  node: Node | undefined = fields.node(key),
): Jump | undefined {
  const name = fields.name(key, node);
  if (!name) return undefined;
  const { text, span } = name;
  return (text === "end" || text === "fail") && !ids.has(text) ? { to: text, span } : { to: "step", id: text, span };
}
