import { suggest } from "../../../diagnostics/define.js";
import type { Name, Source } from "../../../ir/source.js";
import { realPath } from "../../../support/real-path.js";
import type { Loader, Reader } from "../../loader.js";
import { besideSource } from "../../sources.js";
import { type Config, readConfig } from "../config.js";
import { CallReader, type SeenCall } from "./calls.js";
import { type Definition, readDefinition } from "./definition.js";
import type { Findings } from "./findings.js";
import { reportSyntax, reportTypes } from "./type-errors.js";
import { withCode } from "./typescript.js";
import { Values } from "./values.js";

const DEEPEST_DISPATCH = 3;

/** What can be told of a flow without running it. */
export interface Outline extends Definition {
  source: Source;
  config: Config;
  calls: SeenCall[];
  children: { path: Name; outline: Outline }[];
  /** How many levels of children there are below it. */
  depth: number;
}

/** Reads a flow and the flows in its `use`. One with a syntax error gives nothing. */
export function readFlow(path: string, loader: Loader, findings: Findings): Outline | undefined {
  const read: Reader<Outline> = (source) => {
    const own = readCode(source, loader, findings);
    if (!own) return undefined;
    const children = own.use.flatMap((path) => {
      const outline = loader.include(besideSource(source, path.text), path.span, read);
      return outline ? { path, outline } : [];
    });
    const depth = Math.max(0, ...children.map((child) => child.outline.depth + 1));
    const outline = { ...own, source, config: readConfig(source, loader), children, depth };
    checkClis(outline, findings);
    checkChildren(outline, findings);
    return outline;
  };
  return loader.include(path, undefined, read);
}

/** Each flow once, `root` first. */
export function withChildren(root: Outline): Outline[] {
  return [...new Set([root, ...root.children.flatMap(({ outline }) => withChildren(outline))])];
}

function readCode(source: Source, loader: Loader, findings: Findings) {
  return withCode(source, (code) => {
    for (const file of code.files) loader.files.add(realPath(file.source.path));
    if (!reportSyntax(code, findings)) return undefined;
    const values = new Values(code);
    const definition = readDefinition(code, values, findings);
    // A module that several flows share may hold calls that this one never makes, so only its own file speaks for it.
    const calls = code.files
      .flatMap((file) => new CallReader(code, file, values, findings).read())
      .filter(({ span }) => span.source === source);
    reportTypes(code, findings);
    return { ...definition, calls };
  });
}

function checkClis({ calls, config }: Outline, findings: Findings): void {
  if (config.hasGaps) return;
  for (const { verb, span, model, usesDefaultCli } of calls) {
    if (usesDefaultCli && !config.cli) {
      const help = 'Give the call a `cli`, or put `{ "cli": "claude" }` in a flows.json beside the flow.';
      findings.error(span, `This f.${verb} names no \`cli\`, and no flows.json gives one.`, help);
    }
    if (model && config.models && !config.models.includes(model.text)) {
      const help = suggest(model.text, config.models, "Add it there.");
      findings.error(model.span, `\`${model.text}\` is not among the \`models\` of flows.json.`, help);
    }
  }
}

function checkChildren({ name, calls, use, children }: Outline, findings: Findings): void {
  const names: string[] = [];
  for (const { path, outline } of children) {
    if (outline.name !== undefined && (outline.name === name || names.includes(outline.name)))
      findings.error(path.span, `Another flow here is named \`${outline.name}\` too.`, "Rename one of them.");
    if (outline.name !== undefined) names.push(outline.name);
    if (outline.depth === DEEPEST_DISPATCH)
      findings.error(path.span, `Flows nest more than ${DEEPEST_DISPATCH} deep from here.`, "Merge two levels.");
    if (outline.budget)
      findings.error(outline.budget, "A dispatched flow shares its parent's budget.", "Remove this `budget`.");
    for (const { span } of outline.calls.filter(({ verb }) => verb === "human"))
      findings.flaw(span, "A dispatched flow cannot call f.human.", "Ask in the flow that dispatches it.");
  }
  if (names.length < use.length) return;
  for (const { verb, subject } of calls) {
    if (verb !== "dispatch" || !subject || names.includes(subject.text)) continue;
    const help = suggest(subject.text, names, "List its file in the header's `use`.");
    findings.flaw(subject.span, `No flow in \`use\` is named \`${subject.text}\`.`, help);
  }
}
