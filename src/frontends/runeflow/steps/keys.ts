// Which keys each kind of declaration takes.
import { listOf } from "../../../diagnostics/define.js";

const FLOW = ["skip_if", "next", "fallback", "allow_failure", "fail_message", "needs", "run_on", "label", "folder"];
const ATTEMPTS = ["retry", "retry_on", "retry_delay", "retry_backoff", "timeout", "verify", "before", "after"];
const FAN_OUT = ["each", "concurrency", "key"];
const RESUME = ["cache", "rerun", "recovery", "done_if"];
const STEP = ["type", ...FLOW, ...ATTEMPTS, ...FAN_OUT, ...RESUME, "budget"];

const OWN_KEYS = {
  tool: ["tool", "with", "out"],
  llm: ["prompt", "input", "schema", "llm", "docs"],
  cli: ["command", "out", "parse", "env", "cwd", "stdin", "any_exit"],
  agent: [
    ...["prompt", "docs", "input", "system_prompt", "schema", "summaries", "conversation", "questions"],
    ...["cli", "program", "args", "model", "price", "effort", "subagent", "cwd", "env"],
    ...["permission_mode", "allowed_tools", "disallowed_tools", "allowed_paths", "committed_paths", "exclusive"],
    ...["allowed_hosts", "max_turns", "continuations", "restarts"],
  ],
  transform: ["input", "expr", "out"],
  human_input: ["prompt", "choices", "default", "required", "schema", "numbered", "save_to", "reject_on"],
  fail: ["message", "data", "exit_code"],
  call: ["workflow", "with"],
};

export type StepType = keyof typeof OWN_KEYS;
export type Form = StepType | "branch" | "parallel" | "loop";

export const STEP_TYPES = Object.keys(OWN_KEYS) as StepType[];

export const KEYS = new Map<Form, string[]>([
  ...STEP_TYPES.map((type): [Form, string[]] => [type, [...OWN_KEYS[type], ...STEP]]),
  ["branch", ["if", "then", "else", "fail_message"]],
  ["parallel", ["steps", "concurrency", ...FLOW, ...ATTEMPTS, "cache", "rerun"]],
  ["loop", ["steps", "until", "while", "max", "on_max", ...FAN_OUT, ...FLOW, ...ATTEMPTS, "budget", "cache", "rerun"]],
]);

export const ownerOf = (form: Form): string =>
  `${form === "llm" ? "an" : "a"} \`${form}\`${Object.hasOwn(OWN_KEYS, form) ? " step" : ""}`;

/** Advice for a key that other declarations take. */
export function homeOf(key: string): string | undefined {
  if (key === "block") return "It belongs to a step with `type=block`.";
  if (["model", "provider", "temperature", "max_tokens"].includes(key))
    return `It belongs under \`llm\`, as in \`llm: { ${key}: … }\`.`;
  if (key === "max_usd") return "It belongs under `budget`, as in `budget: { max_usd: … }`.";
  const forms = [...KEYS].filter(([, keys]) => keys.includes(key)).map(([form]) => form);
  if (forms.length === 0) return undefined;
  const advice = key === "if" ? " To run a step only sometimes, use `skip_if`." : "";
  return STEP.includes(key) ? "Put it on a step instead." : `It belongs to ${listOf(forms, "or")}.${advice}`;
}
