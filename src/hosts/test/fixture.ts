// A fixture: the inputs of one run, what stands in for its steps, and what it has to come to.
import type { RunStatus } from "../../../runtime-lib/api.js";
import { suggest } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { Fields } from "../../frontends/shared/fields.js";
import { parseJsonTree } from "../../frontends/shared/json.js";
import { type Pair, toJson } from "../../frontends/shared/tree.js";
import { readSource } from "../../frontends/sources.js";
import type { Name } from "../../ir/source.js";
import type { Json } from "../../ir/types.js";
import { nameOf, type StepTable } from "../step-table.js";

export const SECTIONS = ["tools", "llm", "cli", "agent"] as const;
export type Section = (typeof SECTIONS)[number];
const CALL_LISTS = [...SECTIONS, "tools_by_name"] as const;
export type CallList = (typeof CALL_LISTS)[number];

/** What one format calls a model step, another has an agent CLI do. So a fixture may have either under either name. */
export const spellingsOf = (section: Section): Section[] =>
  section === "llm" || section === "agent" ? ["llm", "agent"] : [section];

const STATUSES = ["success", "halted_on_error", "failed", "halted_on_input"] satisfies RunStatus[];

type ByKey = Record<string, Json>;

export interface Fixture {
  /** For a workflow whose paths or outputs hold the run's ID. */
  run_id?: string;
  inputs?: ByKey;
  env?: Record<string, string>;
  prompt_values?: ByKey;
  mocks?: Partial<Record<Section | "files", ByKey>>;
  expect?: {
    status?: RunStatus;
    outputs?: Json;
    error?: Json;
    steps?: ByKey;
    calls?: Partial<Record<CallList, ByKey>>;
  };
}

/** Reports what is wrong with the file. Without a step table, the names of steps are taken on trust. */
export function readFixture(
  path: string,
  stepTable: StepTable | undefined,
  diagnostics: Diagnostics,
): Fixture | undefined {
  const source = readSource(path, diagnostics);
  const root = source && parseJsonTree(source, diagnostics);
  if (!root || root.kind === "invalid") return undefined;
  if (root.kind !== "mapping") {
    const help = 'Write one, as in `{ "inputs": {}, "mocks": {}, "expect": {} }`.';
    return void diagnostics.add("format-rule", root.span, { message: "A fixture must hold an object.", help });
  }
  // JSON has no comments, so people write them as keys.
  const remarks = { reportOther: ({ text }: Name) => /^[_$]|^(name|description)$/.test(text) };
  const keys = ["inputs", "prompt_values", "mocks", "expect", "env", "run_id"];
  const fields = new Fields(root.pairs, { owner: "a fixture", keys, span: root.span, ...remarks }, diagnostics);
  fields.entries("inputs");
  fields.entries("prompt_values");
  fields.string("run_id");
  for (const { key, value } of fields.entries("env") ?? []) fields.scalar(key.text, "a text", value);

  const tools = new Set(stepTable?.places.flatMap(({ step }) => (step.kind === "tool" ? step.tool.text : [])));
  const steps = new Set(stepTable?.places.flatMap(({ name, step }) => [name, step.id]));
  const expectKnown = (pairs: Pair[] = [], known: Set<string>, code: "format-rule" | "format-advice") => {
    for (const { key } of stepTable ? pairs : []) {
      if (known.has(key.text) || known.has(nameOf(key.text)) || remarks.reportOther(key)) continue;
      const message = `The workflow has no ${known === tools ? "tool" : "step"} \`${key.text}\`.`;
      diagnostics.add(code, key.span, { message, help: suggest(key.text, known, "Remove it.") });
    }
  };

  // A mock too many does no harm, where an expectation of a step that is not there would always be met.
  const mocks = fields.nested("mocks", [...SECTIONS, "files"], remarks);
  for (const section of SECTIONS)
    expectKnown(mocks?.entries(section), section === "tools" ? new Set([...steps, ...tools]) : steps, "format-advice");
  for (const { key, value } of mocks?.entries("files") ?? []) mocks?.entries(key.text, value);

  const expected = fields.nested("expect", ["status", "outputs", "error", "steps", "calls"], remarks);
  expected?.choice("status", STATUSES);
  expectKnown(expected?.entries("steps"), steps, "format-rule");
  const calls = expected?.nested("calls", CALL_LISTS);
  for (const list of CALL_LISTS)
    expectKnown(calls?.entries(list), list === "tools_by_name" ? tools : steps, "format-rule");
  return diagnostics.hasErrors ? undefined : (toJson(root) as Fixture);
}
