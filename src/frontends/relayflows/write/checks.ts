// Finds the `verification` that the first of a step's checks, or the first few together, amount to.
import { shellQuote } from "../../../../runtime-lib/shell-quote.js";
import type { Expression } from "../../../ir/expressions.js";
import type { Schema } from "../../../ir/schema.js";
import { binary, partOf } from "../../../ir/terms.js";
import { partsOfCommand, partsOfText } from "../../../ir/texts.js";
import type { Verification } from "../../../ir/workflow.js";
import { fixedText, saysTheSame } from "../../shared/fixed-values.js";
import type { Binding } from "../bindings.js";
import { orBlank } from "../gates.js";
import { type Output, type Path, textOfOutput, wholeOutput } from "../output.js";
import { pathOf, resultOfStep } from "./bindings.js";
import { codeOfParts } from "./command.js";
import type { Draft, Keys } from "./draft.js";
import { toRe2 } from "./pattern.js";
import { plainSchema } from "./schema.js";

export interface Host {
  draft: Draft;
  output: Output;
  bindings: Binding[];
  /** Shell code that begins a command. */
  place: string;
}

export interface Found {
  keys: Keys;
  /** How many checks it stands for. */
  count: number;
  /** The part of the output that it looks at. */
  path?: Path["keys"];
  schema?: Schema;
}

type Finder = (checks: Verification[], host: Host) => Found | undefined;

const resultOf =
  ({ draft }: Host) =>
  (): Expression => ({ kind: "variable", name: "result", span: draft.step.span });
const textOf = (value: Expression, { draft }: Host) => fixedText(value, draft.conversion.workflow.constants);

/** Gives nothing for a subject that is no part of the output. `isText`: it is what a check looks at anyway. */
function targetOf(subject: Expression | undefined, host: Host): { path?: Path["keys"]; isText: boolean } | undefined {
  const isText = !subject || saysTheSame(subject, textOfOutput(host.output, resultOf(host)()));
  const path = subject && pathOf(subject, host.output, resultOf(host))?.keys;
  if (path?.length) return { path, isText };
  return isText ? { isText } : undefined;
}

function regexMatch(source: string | undefined, flags: string, { path }: { path?: Path["keys"] }): Found | undefined {
  const pattern = source && toRe2(source);
  if (!pattern) return undefined;
  const keys = { type: "regex_match", pattern, flags: flags.replace("u", "") || undefined, in_output_at: path };
  return { keys, count: 1, path };
}

const onText: Finder = ([check], host) => {
  if (check?.kind !== "contains" && check?.kind !== "matches" && check?.kind !== "word-count") return undefined;
  const target = targetOf(check.subject, host);
  if (!target) return undefined;
  if (check.kind === "matches") return regexMatch(textOf(check.pattern, host), check.flags ?? "", target);
  if (check.kind === "word-count")
    return !target.isText
      ? undefined
      : { keys: { type: "word_count_bounds", min: check.min, max: check.max }, count: 1 };
  const value = textOf(check.text, host);
  if (!target.isText) return regexMatch(value?.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "", target);
  return value ? { keys: { type: "output_contains", value }, count: 1 } : undefined;
};

const referencesInput: Finder = ([isText, check], host) => {
  if (isText?.kind !== "schema" || check?.kind !== "contains") return undefined;
  if (!saysTheSame(isText.schema.json, { type: "string", minLength: 1 })) return undefined;
  const binding = host.bindings.find(
    ({ value }) =>
      value && saysTheSame(isText.subject, value.read()) && saysTheSame(partsOfText(check.text), [orBlank(value)]),
  );
  const target = targetOf(check.subject, host);
  if (!binding || !target) return undefined;
  return {
    keys: { type: "references_input", input_key: binding.name.text, in_output_at: target.path },
    count: 2,
    path: target.path,
  };
};

const jsonSchema: Finder = ([check], host) => {
  if (check?.kind !== "schema" || !saysTheSame(check.subject, wholeOutput(host.output, resultOf(host))))
    return undefined;
  return { keys: { type: "json_schema", schema: plainSchema(check.schema.json) }, count: 1, schema: check.schema };
};

function subprocessGate(code: string | undefined, host: Host, count = 1, path?: Path["keys"]): Found | undefined {
  if (!code) return undefined;
  return { keys: { type: "subprocess_gate", command: `${host.place}${code}`, from_output: path }, count, path };
}

/** The reader's own commands begin by setting `$INPUT`, after a check that a doubtful part is there. */
const subprocess: Finder = ([first, second], host) => {
  const { constants } = host.draft.conversion.workflow;
  const check = first?.kind === "condition" ? second : first;
  if (check?.kind !== "command") return undefined;
  const parts = partsOfCommand(check.command);
  const [opening, given, next, ...rest] = parts;
  const setsInput = opening === 'export INPUT="' && typeof next === "string" && next.startsWith('"; ');
  if (!setsInput || typeof given !== "object")
    return check === first ? subprocessGate(codeOfParts(parts, constants), host) : undefined;

  const code = codeOfParts([next.slice('"; '.length), ...rest], constants);
  if (check === first && targetOf(given, host)?.isText) return subprocessGate(code, host);
  const found = pathOf(given.kind === "binary" ? given.left : given, host.output, resultOf(host));
  if (!found?.keys.length || !saysTheSame(given, orBlank(found.part))) return undefined;
  const isThere = found.part.isCertain ? undefined : binary(found.part.read(), "!=", null);
  if (!saysTheSame(first?.kind === "condition" ? first.condition : undefined, isThere)) return undefined;
  return subprocessGate(code, host, isThere ? 2 : 1, found.keys);
};

const onFile: Finder = ([check], host) => {
  const path = check && "path" in check ? textOf(check.path, host) : undefined;
  if (!path) return undefined;
  if (check?.kind === "wrote") return { keys: { type: "artifact_exists", path }, count: 1 };
  return check?.kind === "file-exists" ? subprocessGate(`test -e ${shellQuote(path)}`, host) : undefined;
};

const stepsGreen: Finder = (checks, { draft: { type, earlier } }) => {
  const ids = new Set<string>();
  for (const check of type === "deterministic" ? checks : []) {
    const read = check.kind === "condition" && check.condition.kind === "binary" ? check.condition.left : undefined;
    const id = read?.kind === "member" && read.object.kind === "step" ? read.object.id.text : "";
    const source = earlier.get(id);
    const isGreen = binary(partOf(resultOfStep(id, check.span)(), "exit_code"), "==", 0);
    if (source?.output?.form !== "process" || ids.has(source.name)) break;
    if (check.kind !== "condition" || !saysTheSame(check.condition, isGreen)) break;
    ids.add(source.name);
  }
  return ids.size > 0 ? { keys: { type: "steps_green", ids: [...ids] }, count: ids.size } : undefined;
};

const FINDERS = [onText, referencesInput, jsonSchema, subprocess, onFile, stepsGreen];

export const findVerification: Finder = (checks, host) =>
  FINDERS.reduce<Found | undefined>((found, find) => found ?? find(checks, host), undefined);
