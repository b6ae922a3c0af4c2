import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { type Source, startOf } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";
import { withoutWastedOptimising } from "../support/optimiser.js";
import { type DataFormat, FORMATS } from "./formats.js";
import type { Loader, Reader } from "./loader.js";
import { readWorkflow as readMarkdown } from "./runeflow/read.js";
import { parseJsonTree } from "./shared/json.js";
import { Region } from "./shared/region.js";
import { describeStranger } from "./shared/strangers.js";
import type { Node } from "./shared/tree.js";
import { parseYaml } from "./shared/yaml.js";

export const isDataFile = (path: string): boolean => /\.(ya?ml|json)$/i.test(path);

export const isCodeFile = (path: string): boolean => /\.m?ts$/.test(path);

/** Checks a workflow that is written as code, and gives its program if it is to be built. */
export const readCode = async (path: string, loader: Loader, isBuilding: boolean) =>
  (await import("./relayflows/typescript/compile-flow.js")).compileFlow(path, loader, isBuilding);

export function parseData(source: Source, diagnostics: Diagnostics): Node {
  if (/\.json$/i.test(source.path)) return parseJsonTree(source, diagnostics);
  return parseYaml(new Region(source, 0, source.text), diagnostics);
}

export function formatOf(root: Node, source: Source): DataFormat | undefined {
  return root.kind === "mapping" ? FORMATS.find((format) => format.recognises(root, source)) : undefined;
}

/** Tells a file's format from its name and content, and reads it. */
export const readAny: Reader<Workflow> = (source, loader) =>
  withoutWastedOptimising(source, () => readByFormat(source, loader));

const readByFormat: Reader<Workflow> = (source, loader) => {
  if (isCodeFile(source.path))
    return void loader.diagnostics.add("no-workflow", startOf(source), {
      cause: "it is a program, whose steps exist only while it runs, so it cannot be converted or called",
      help: "Build it as it is, with `wfc build`. A command step can run that script.",
    });
  if (isCodeFile(source.path.toLowerCase()))
    return void loader.diagnostics.add("no-workflow", startOf(source), {
      cause: "TypeScript knows an extension only in lower case",
      help: "Rename it to end in `.flow.ts`.",
    });
  if (!isDataFile(source.path)) return readMarkdown(source, loader);
  const root = parseData(source, loader.diagnostics);
  if (root.kind === "invalid") return undefined;
  const format = formatOf(root, source);
  if (format && root.kind === "mapping") return format.read(root, source, loader);
  const help = `wfc reads Markdown with a \`runeflow\` fence; ${FORMATS.map(({ looksLike }) => looksLike).join("; ")}.`;
  loader.diagnostics.add("no-workflow", startOf(source), { cause: describeStranger(root), help });
  return undefined;
};
