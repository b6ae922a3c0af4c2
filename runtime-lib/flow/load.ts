import type { AgentProgram } from "../agents/programs.js";
import type { Limits } from "../engine/budget.js";
import { messageOf, Refusal } from "../errors.js";
import { field } from "../values.js";
import { FlowError } from "./failures.js";
import { needsHostedService, ROUTER } from "./hosted.js";
import { limitsOf } from "./quantities.js";
import { enforce, HEADER, TEXT } from "./rules.js";
import type { FlowBody, FlowHeader } from "./types.js";

/** A `.flow.ts` file in a script, with what the compiler found around it. */
export interface FlowFile {
  load(): Promise<{ default: unknown }>;
  /** By the path under which the header's `use` lists it. */
  children: Record<string, FlowFile>;
  /** The `cli` of flows.json, and its `models`. */
  defaultCli?: AgentProgram;
  models?: string[];
  /** The CLIs that its calls name. Only the compiler knows the folder that a path among them starts from. */
  clis?: Record<string, AgentProgram>;
}

export interface Flow {
  name: string;
  body: FlowBody;
  budget?: Limits;
  children: Map<string, Flow>;
  file: FlowFile;
}

/** Evaluates a flow's file and those of its children, or refuses the run. */
export async function loadFlow(file: FlowFile): Promise<Flow> {
  try {
    return await link(file);
  } catch (error) {
    throw new Refusal(`The flow cannot be loaded: ${messageOf(error)}`);
  }
}

const invalid = (message: string) => new FlowError("invalid_spec", message);

async function link(file: FlowFile): Promise<Flow> {
  const { default: handle } = await file.load();
  const name: string = field(handle, "name");
  const header: FlowHeader = field(handle, "header");
  const body: FlowBody = field(handle, "body");
  if (typeof body !== "function")
    throw invalid("The default export must be flow(name, body) or flow(name, header, body).");
  if (field(handle, "hasTriggers"))
    throw new FlowError("needs_hosted_service", needsHostedService("`flow(…).on`", ROUTER));
  enforce(TEXT, name, "name", "a flow");
  enforce({ ...HEADER, required: true }, header, "header", `the flow ${name}`);

  const children = new Map<string, Flow>();
  for (const path of header.use ?? []) {
    const childFile = file.children[path];
    if (!childFile) throw invalid(`${path} is not in this script. Write \`use\` as a list of plain texts.`);
    const child = await link(childFile);
    if (child.budget) throw invalid(`${child.name} shares the budget of ${name}, and may not declare its own.`);
    if (child.name === name || children.has(child.name)) throw invalid(`Two flows are named ${child.name}.`);
    children.set(child.name, child);
  }
  return { name, body, budget: limitsOf(header.budget), children, file };
}
