import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Expression } from "../../ir/expressions.js";
import { type Name, type SourceText, type Span, spanWithin } from "../../ir/source.js";
import { literal } from "../../ir/terms.js";
import type { Action, Step } from "../../ir/workflow.js";
import { childOf, keysOf } from "../shared/lookup.js";
import { type Mapping, toJson } from "../shared/tree.js";
import { readAttempts } from "./attempts.js";
import { guardOf, inputOf, readBindings } from "./bindings.js";
import { readWorker } from "./clis.js";
import { type Context, type Earlier, STEP_TYPES, type StepType } from "./context.js";
import type { Dialect } from "./dialect.js";
import { type Gate, readGate } from "./gates.js";
import { HOSTED_IN_STEP, refuseHosted, refuseIntegration, refuseTransport } from "./hosted.js";
import { CONVERSATION_ID } from "./keys.js";
import { StrictFields } from "./strict-fields.js";
import { readWorkspace } from "./workspace.js";

/** A step without its name, which `spec.ts` gives it. */
export type Body = Omit<Step, "id" | "span"> & Action;

export interface ReadStep extends Earlier {
  id?: Name;
  body: Body;
}

/** The key that says what a step does, and what people write in its place. */
export const WORK_KEYS = { deterministic: "command", llm: "prompt", agent: "instruction" };
const WORK_WORDS = [...Object.values(WORK_KEYS), "task"];

/** Go's `{{.Name}}` and `{{end}}`, which commands pass to docker and gh, are left in peace. */
const PLACEHOLDER = /\$\{\{[^{}]*\}\}|\{\{\s*(?!(end|else)\b)[A-Za-z_][\w.[\]-]*\s*\}\}/;

export function readStep(mapping: Mapping, context: Context): ReadStep {
  const { diagnostics, dialect } = context;
  const tag = childOf(mapping, "type");
  const type = STEP_TYPES.find((known) => tag && toJson(tag) === known);
  if (!type) return readUntyped(mapping, context);

  const fields = fieldsOf(mapping, type, context);
  const id = fields.requiredName("id", "build");
  const span = id?.span ?? mapping.span;
  refuseHosted(fields, HOSTED_IN_STEP);
  checkRequirements(fields, dialect);
  const bindings = readBindings(fields, context);
  const gate = readGate(fields, { type, bindings, context });
  const work = fields.text(WORK_KEYS[type], fields.required(WORK_KEYS[type], '"…"'))?.text;
  if (work) warnOfPlaceholder(work, diagnostics);
  const parts = { work, span, gate, input: inputOf(bindings) };
  const action =
    type === "deterministic" ? commandAction(fields, parts, dialect) : agentAction(fields, type, parts, context);
  const reads = [...bindings.flatMap(({ source }) => source ?? []), ...(gate.reads ?? [])];
  const needs = needsOf([...(fields.names(dialect.key("dependsOn")) ?? []), ...reads], context);
  const attempts = readAttempts(fields, type, dialect);
  // What an invalid step's checks would read is unknown, so they are left out.
  const body: Body = action
    ? Object.assign(action, attempts, { needs, verify: gate.verify, before: guardOf(bindings) })
    : { kind: "invalid", needs };
  return { id, type, output: gate.output, body };
}

/** Without a type, there is no telling which keys are wrong. */
function readUntyped(mapping: Mapping, { diagnostics }: Context): ReadStep {
  const shape = { owner: "a step", keys: ["id", "type", ...keysOf(mapping)], span: mapping.span };
  const fields = new StrictFields(mapping.pairs, shape, diagnostics);
  const body: Body = { kind: "invalid" };
  if (refuseIntegration(mapping, diagnostics)) return { id: fields.name("id"), body };
  if (fields.required("type", "deterministic").kind !== "invalid") fields.choice("type", STEP_TYPES);
  return { id: fields.requiredName("id", "build"), body };
}

function fieldsOf({ pairs, span }: Mapping, type: StepType, { dialect, diagnostics }: Context): StrictFields {
  const owner = type === "deterministic" ? "a deterministic step" : `an ${type} step`;
  const keysOfType = (wanted: StepType) => dialect.steps[wanted].properties;
  const keys = keysOfType(type);
  const meant = WORK_KEYS[type];
  const hasWork = pairs.some(({ key }) => key.text === meant);
  const misnamed = hasWork ? undefined : pairs.find(({ key }) => WORK_WORDS.includes(key.text));
  if (misnamed)
    diagnostics.add("unknown-key", misnamed.key.span, {
      key: misnamed.key.text,
      owner,
      known: Object.keys(keys),
      meant,
    });
  const mended = pairs.map((pair) => (pair === misnamed ? { ...pair, key: { ...pair.key, text: meant } } : pair));
  const reportOther = ({ text: key, span }: Name) => {
    const homes = STEP_TYPES.filter((other) => Object.hasOwn(keysOfType(other), key));
    const help = `Only ${homes.join(" and ")} steps have it.`;
    if (homes.length > 0) diagnostics.add("misplaced-key", span, { key, owner, help });
    return homes.length > 0;
  };
  return new StrictFields(mended, { owner, keys, span, reportOther }, diagnostics);
}

interface Parts {
  work: SourceText | undefined;
  span: Span;
  gate: Gate;
  input: Expression | undefined;
}

function commandAction(fields: StrictFields, { work, span, input }: Parts, { key }: Dialect): Action | undefined {
  const anyExit = fields.choice(key("onNonZero")) === "record" || undefined;
  const env = input && [{ key: { text: "FLOWS_INPUT", span }, value: input }];
  return work && { kind: "shell", command: { text: work, placeholders: [] }, env, anyExit };
}

function agentAction(
  fields: StrictFields,
  type: StepType,
  { work, span, gate, input }: Parts,
  context: Context,
): Action | undefined {
  const worker = readWorker(fields, span, context);
  refuseTransport(fields);
  const conversation = readResume(fields, worker?.adapter);
  const place =
    type === "llm"
      ? { allowedTools: { value: [], span } }
      : readWorkspace(fields, worker?.adapter, span, context.dialect);
  if (!work || !worker) return undefined;
  const prompt = literal(work.value, work.span);
  return { kind: "agent", ...worker.settings, ...place, prompt, input, schema: gate.answer, conversation };
}

function readResume(fields: StrictFields, adapter: string | undefined): Expression | undefined {
  const id = fields.matching("resume", CONVERSATION_ID, "a conversation's id: up to 200 letters, digits and `._:-`");
  if (id && adapter && adapter !== "claude" && adapter !== "codex")
    fields.diagnostics.add("format-rule", fields.keySpan("resume"), {
      message: "Only claude and codex can resume a conversation.",
      help: "Remove `resume`, or use one of them.",
    });
  return id && literal(id.text, id.span);
}

/** Hints for placing a step on a machine. A script has only the one. */
function checkRequirements(step: StrictFields, dialect: Dialect): void {
  const fields = step.nested("requirements");
  fields?.choice("execution");
  fields?.boolean("workspace");
  fields?.boolean("network");
  fields?.number(dialect.key("expectedDurationMs"));
  fields?.choice("preference");
}

function needsOf(names: Name[], { ids }: Context): Name[] | undefined {
  const needs = new Map(names.map(({ text, span }) => [text, { text: ids.get(text) ?? text, span }]));
  return needs.size > 0 ? [...needs.values()] : undefined;
}

function warnOfPlaceholder(text: SourceText, diagnostics: Diagnostics): void {
  const match = PLACEHOLDER.exec(text.value);
  if (!match) return;
  diagnostics.add("format-advice", spanWithin(text, match.index, match.index + match[0].length), {
    message: `This format has no templates, so \`${match[0]}\` stays as it is.`,
    help: "Bind the value under `input`. A command gets it in `$FLOWS_INPUT`, and a prompt has it appended.",
  });
}
