import { startOf } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";
import { FORMATS } from "./formats.js";
import type { Reader } from "./loader.js";
import { readWorkflow as readMarkdown } from "./runeflow/read.js";
import { Region } from "./shared/region.js";
import { parseYaml } from "./shared/yaml.js";

/** Tells a file's format from its name and content, and reads it. JSON is parsed as the YAML that it also is. */
export const readAny: Reader<Workflow> = (source, loader) => {
  if (!/\.(ya?ml|json)$/i.test(source.path)) return readMarkdown(source, loader);
  const root = parseYaml(new Region(source, 0, source.text), loader.diagnostics);
  if (root.kind === "invalid") return undefined;
  const format = root.kind === "mapping" ? FORMATS.find(({ recognises }) => recognises(root, source)) : undefined;
  if (format && root.kind === "mapping") return format.read(root, source, loader);
  const help = `wfc reads Markdown with a \`runeflow\` fence, ${FORMATS.map(({ looksLike }) => looksLike).join(", ")}.`;
  loader.diagnostics.add("no-workflow", startOf(source), { cause: "it is in none of the formats", help });
  return undefined;
};
