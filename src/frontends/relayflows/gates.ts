// A step's `verification` or `output`: what it checks, and so what form the step's output has.
import { suggest } from "../../diagnostics/define.js";
import type { Expression } from "../../ir/expressions.js";
import type { JsonSchema, Schema } from "../../ir/schema.js";
import type { Name, Span } from "../../ir/source.js";
import { binary, literal, partOf } from "../../ir/terms.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import type { Verification } from "../../ir/workflow.js";
import { childOf, keysOf } from "../shared/lookup.js";
import { type Node, toJson } from "../shared/tree.js";
import { type Binding, earlierStep, resultOf } from "./bindings.js";
import { commandOf } from "./commands.js";
import type { Context, StepType } from "./context.js";
import { CHECKS } from "./keys.js";
import {
  MESSAGE_FIELDS,
  type Output,
  PROCESS_FIELDS,
  readPath,
  type Selection,
  select,
  spellPath,
  textOfOutput,
  wholeOutput,
} from "./output.js";
import { readPattern } from "./pattern.js";
import { readJsonSchema } from "./schema.js";
import type { StrictFields } from "./strict-fields.js";

export interface Gate {
  /** Absent if a mistake hides it. */
  output?: Output;
  /** The schema that the step's answer is asked for in, and parsed by. */
  answer?: Schema;
  verify?: Verification[];
  /** The steps whose results it reads. */
  reads?: Name[];
}

/** The step that a gate belongs to. */
interface Host {
  type: StepType;
  bindings: Binding[];
  context: Context;
}

type Kind = keyof typeof CHECKS;

const READERS: Record<Kind, (fields: StrictFields, host: Host, span: Span) => Gate | undefined> = {
  exit_code: exitCode,
  output_contains: (fields, host) => contains(fields.requiredName("value", "done"), host),
  json_schema: (fields, host) => conforms(fields.required("schema", "{ type: object }"), host),
  regex_match: regexMatch,
  word_count_bounds: wordCount,
  references_input: referencesInput,
  subprocess_gate: subprocess,
  artifact_exists: artifactExists,
  steps_green: stepsGreen,
};

const KIND_NAMES = Object.keys(CHECKS) as Kind[];
export const PLAIN_FORMS = { deterministic: "process", llm: "text", agent: "message" } as const;

const plain = ({ type }: Host): Output => ({ form: PLAIN_FORMS[type] });
const checking = (host: Host, ...verify: Verification[]): Gate => ({ output: plain(host), verify });
const resultAt = (span: Span) => (): Expression => ({ kind: "variable", name: "result", span });
const schemaOf = (json: JsonSchema, span: Span): Schema => ({ json, type: typeOfSchema(json), span });

export function readGate(step: StrictFields, host: Host): Gate {
  step.exclusive("output", "verification");
  const [shorthand, node] = [step.node("output"), step.node("verification")];
  if (shorthand)
    return (
      (shorthand.kind === "mapping"
        ? conforms(shorthand, host)
        : step.reject("output", shorthand, "a JSON Schema object")) ?? {}
    );
  if (!node) return { output: plain(host) };
  if (node.kind === "list")
    return (
      step.reject("verification", node, "one check", "For more checks, add a step that depends on this one.") ?? {}
    );
  return (host.context.dialect.isCompiled ? readUntagged(step, host) : readTagged(step, node, host)) ?? {};
}

function readTagged(step: StrictFields, node: Node, host: Host): Gate | undefined {
  const tag = childOf(node, "type");
  const name = KIND_NAMES.find((known) => tag && toJson(tag) === known);
  // Without a kind, there is no telling which of the other keys are wrong.
  const keys = name ? CHECKS[name].properties : ["type", ...keysOf(node)];
  const fields = step.nested("verification", keys, name && { owner: `a \`${name}\` verification` });
  fields?.required("type", "output_contains");
  fields?.choice("type", KIND_NAMES);
  return fields && name && READERS[name](fields, host, node.span);
}

function readUntagged(step: StrictFields, host: Host): Gate | undefined {
  const fields = step.nested("verification");
  fields?.exclusive("output_contains", "json_schema");
  const schema = fields?.node("json_schema");
  if (schema) return conforms(schema, host);
  return fields?.has("output_contains") ? contains(fields.name("output_contains"), host) : { output: plain(host) };
}

function exitCode(fields: StrictFields, host: Host): Gate {
  const expected = fields.node("expect");
  if (expected && toJson(expected) !== 0)
    fields.reject("expect", expected, "0", "To go on after another exit code, use `onNonZero: record`.");
  requireCommand("exit_code", fields, host);
  return { output: plain(host) };
}

function contains(value: Name | undefined, host: Host): Gate | undefined {
  return value && checking(host, { kind: "contains", text: literal(value.text, value.span), span: value.span });
}

function conforms(node: Node, host: Host): Gate | undefined {
  const { span } = node;
  const schema = readJsonSchema(node, host.context.diagnostics);
  if (!schema) return undefined;
  const takesAll = Object.keys(schema.json).length === 0;
  if (takesAll)
    host.context.diagnostics.add("format-advice", span, {
      message: "This schema takes any value, so it checks nothing.",
      help: "Say what the output holds, with `type`, `properties` and `required`.",
    });
  const isAboutMessage = host.type === "agent" && (takesAll || describesMessage(schema.json));
  if (host.type !== "deterministic" && !isAboutMessage) return { output: { form: "json", schema }, answer: schema };
  const output = { ...plain(host), schema };
  return { output, verify: [{ kind: "schema", schema, subject: wholeOutput(output, resultAt(span)), span }] };
}

/** Whether an agent's schema is for the fields around a plain message, and not for an object that it is to write. */
export function describesMessage({ properties = {}, required = [] }: JsonSchema): boolean {
  const names = [...Object.keys(properties), ...required];
  return names.some((name) => PROCESS_FIELDS.includes(name)) && names.every((name) => MESSAGE_FIELDS.includes(name));
}

function regexMatch(fields: StrictFields, host: Host, span: Span): Gate | undefined {
  const pattern = readPattern(fields);
  return onPart(fields, "in_output_at", host, (part) =>
    pattern ? [{ kind: "matches", ...pattern, subject: part?.read(), span }] : [],
  );
}

function wordCount(fields: StrictFields, host: Host, span: Span): Gate {
  const min = fields.number("min");
  return checking(host, { kind: "word-count", min, max: fields.number("max", { min }), span });
}

function referencesInput(fields: StrictFields, host: Host, span: Span): Gate | undefined {
  const key = fields.requiredName("input_key", "ticket");
  const binding = host.bindings.find(({ name }) => name.text === key?.text);
  if (key && !binding)
    fields.diagnostics.add("format-rule", key.span, {
      message: `This step's \`input\` has no \`${key.text}\`.`,
      help: suggest(
        key.text,
        host.bindings.map(({ name }) => name.text),
        "Bind it there.",
      ),
    });
  const value = binding?.value;
  return onPart(fields, "in_output_at", host, (part) => {
    if (!value) return [];
    const text: Expression = { kind: "template", parts: [orBlank(value)], span };
    return [
      { kind: "schema", subject: value.read(), schema: schemaOf({ type: "string", minLength: 1 }, span), span },
      { kind: "contains", text, subject: part?.read(), span },
    ];
  });
}

function subprocess(fields: StrictFields, host: Host, span: Span): Gate | undefined {
  const code = fields.text("command", fields.required("command", "./check.sh"));
  return onPart(fields, "from_output", host, (part) => {
    if (!code) return [];
    const given = part ? orBlank(part) : textOfOutput(plain(host), resultAt(span)());
    const command = commandOf(['export INPUT="', given, '"; '], code.span, code.text);
    const passes: Verification = { kind: "command", command, span };
    if (!part || part.isCertain) return [passes];
    return [{ kind: "condition", condition: binary(part.read(), "!=", null), span }, passes];
  });
}

function artifactExists(fields: StrictFields, host: Host, span: Span): Gate | undefined {
  const path = fields.requiredName("path", "report.md");
  if (host.type !== "agent")
    fields.diagnostics.add("format-advice", span, {
      message: "Only agent steps record artifacts, so this check always fails.",
      help: "To look at the disk, use a `subprocess_gate` with `test -f`.",
    });
  return path && checking(host, { kind: "wrote", path: literal(path.text, path.span), span });
}

function stepsGreen(fields: StrictFields, host: Host): Gate {
  const { context } = host;
  requireCommand("steps_green", fields, host);
  const list = fields.required("ids", "[test]");
  if (list.kind === "list" && list.items.length === 0)
    context.diagnostics.add("format-rule", list.span, { message: "`ids` names no step.", help: "Name at least one." });
  const reads = (fields.distinct("ids") ?? []).filter((id) => {
    const type = earlierStep(id, context)?.type;
    if (type && type !== "deterministic")
      context.diagnostics.add("format-rule", id.span, {
        message: `\`${id.text}\` is an ${type} step, which records no exit code.`,
        help: "Name deterministic steps only.",
      });
    return type === "deterministic";
  });
  const verify = reads.map((id): Verification => {
    const condition = binary(partOf(resultOf(id, context), "exit_code"), "==", 0);
    return { kind: "condition", condition, span: id.span };
  });
  return { ...checking(host, ...verify), reads };
}

/** A gate on the part of the output that `key` names. `checks` is given no part where the whole text is meant. */
function onPart(
  fields: StrictFields,
  key: string,
  host: Host,
  checks: (part?: Selection) => Verification[],
): Gate | undefined {
  const path = readPath(fields, key);
  if (!path) return undefined;
  const { keys, span } = path;
  const result = resultAt(span);
  if (keys.length === 0) return checking(host, ...checks());
  const part = select(plain(host), keys, result);
  if (part) return checking(host, ...checks(part));
  // An agent has other fields only if its message is a JSON object, so it is asked for one.
  if (host.type === "agent" && typeof keys[0] === "string") {
    const output: Output = { form: "json" };
    return { output, answer: schemaOf({ type: "object" }, span), verify: checks(select(output, keys, result)) };
  }
  const label = `no value at ${spellPath(path)}`;
  fields.diagnostics.add("format-advice", span, {
    message: `This step's output has ${label}, so the check always fails.`,
    help: `Its text is not parsed as JSON. Remove \`${key}\` to check the text.`,
  });
  return checking(host, { kind: "schema", schema: schemaOf({ not: {} }, span), label, span });
}

export const orBlank = ({ read, isCertain }: Selection) => (isCertain ? read() : binary(read(), "??", ""));

function requireCommand(kind: string, fields: StrictFields, { type }: Host): void {
  if (type === "deterministic") return;
  fields.diagnostics.add("format-rule", fields.node("type")?.span ?? fields.keySpan("type"), {
    message: `Only a deterministic step can have a \`${kind}\` verification, and this is an ${type} step.`,
    help: "Move it to a deterministic step, or use another check.",
  });
}
