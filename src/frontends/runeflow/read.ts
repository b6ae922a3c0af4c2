import { startOf } from "../../ir/source.js";
import type { Workflow } from "../../ir/workflow.js";
import type { Reader } from "../loader.js";
import { parseFile } from "./file.js";
import { declaredFolders } from "./folders.js";
import { readFrontmatter } from "./frontmatter.js";
import { mentionReferences, readsOfUnusedBlocks } from "./mentions.js";
import { nest } from "./nesting.js";
import { readModel } from "./steps/model.js";
import { StepReader } from "./steps/step.js";
import { ValueReader } from "./values.js";

/** Markdown to IR. Mistakes are reported, and leave `invalid` nodes that the checker passes over. */
export const readWorkflow: Reader<Workflow> = (source, loader) => {
  const { diagnostics } = loader;
  const file = parseFile(source, loader);
  if (!file) return undefined;
  const { settings, llm, hasGaps: lacksFrontmatter } = readFrontmatter(source, file.document.frontmatter, diagnostics);

  const [output, ...further] = file.declarations.filter(({ keyword }) => keyword === "output");
  for (const { name } of further)
    diagnostics.add(
      "duplicate-output",
      name.span,
      undefined,
      output && { span: output.name.span, label: "the first one" },
    );
  const declarations = file.declarations.filter(({ keyword }) => keyword !== "output");
  const { roots, hasGaps: isNestingUnknown } = nest(declarations, diagnostics);

  const ids = new Set(declarations.map(({ name }) => name.text));
  const context = { loader, file, llm, constants: settings.constants, ids, lacksFrontmatter };
  const inputs = new Set(Object.keys(settings.inputs.json.properties ?? {}));
  const declared = { inputs, const: new Set(Object.keys(settings.constants)), steps: ids };
  const values = new ValueReader(loader, new Map(Object.entries(declared)), declaredFolders(declarations));
  const reader = new StepReader(context);
  // Mistakes in the defaults are mistakes even if no step uses them yet. Steps may supply the model.
  readModel([], { ...context, lacksFrontmatter: true }, values, startOf(source));
  for (const block of file.blocks.values()) reader.template(block);
  if (diagnostics.mentions) mentionReferences(diagnostics.mentions, file);
  diagnostics.mentions?.looseReads.set(source, readsOfUnusedBlocks(file, values));
  const body = reader.topLevel(roots, values);

  return {
    ...settings,
    ...body,
    span: startOf(source),
    output: output && { kind: "object", entries: values.entries(output.pairs), span: output.name.span },
    hasGaps: {
      frontmatter: lacksFrontmatter,
      declarations: file.hasGaps || output?.hasGaps,
      flow: file.hasGaps || isNestingUnknown || reader.hasFlowGaps || further.length > 0,
    },
  };
};
