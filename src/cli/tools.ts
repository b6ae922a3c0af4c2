import { nearest } from "../../runtime-lib/nearest.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { suggestion } from "../diagnostics/define.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { Loader } from "../frontends/loader.js";
import type { Shape } from "../ir/extensions.js";
import { formatType } from "../ir/format-type.js";
import { alignColumns } from "../support/columns.js";
import { type KnownTool, knownTools } from "../tools/known-tools.js";
import { EXIT, print, tell, tellDiagnostics } from "./output.js";

export interface ToolsOptions {
  runtime?: string;
  json?: boolean;
}

const LONGEST_SUMMARY = 70;

/** Shows what `render` makes of the tools, unless it, or reading them, has met a mistake. */
async function show(
  file: string | undefined,
  { runtime }: ToolsOptions,
  render: (tools: KnownTool[]) => string | undefined,
): Promise<number> {
  const loader = new Loader(new Diagnostics());
  const tools = await knownTools(file, runtime, loader);
  const shown = tools && !loader.diagnostics.hasErrors ? render(tools) : undefined;
  tellDiagnostics(loader.diagnostics);
  if (shown === undefined || loader.diagnostics.hasErrors) return EXIT.failure;
  print(printable(shown));
  return EXIT.success;
}

export const listTools = (file: string | undefined, options: ToolsOptions): Promise<number> =>
  show(file, options, (tools) => {
    if (options.json) return JSON.stringify(tools.map(asJson), null, 2);
    const rows = tools.map(({ name, source, description }) => [name, source, summary(description)]);
    return alignColumns([["TOOL", "FROM", "DESCRIPTION"], ...rows]).join("\n");
  });

export const inspectTool = (name: string, file: string | undefined, options: ToolsOptions): Promise<number> =>
  show(file, options, (tools) => {
    const tool = tools.find((known) => known.name === name);
    if (!tool) return void tell(printable(`error: There is no tool \`${name}\`. ${advice(name, tools, file)}`));
    if (options.json) return JSON.stringify(asJson(tool), null, 2);
    const { source, description, needs } = tool;
    const head = [`${name} (${source})`, description?.trim(), needs && `It needs ${needs}.`];
    const [input, output] = [fieldLines(tool.shape("input")), fieldLines(tool.shape("output"))];
    return [...head.filter(Boolean), "", "Takes:", ...input, "", "Gives:", ...output].join("\n");
  });

function advice(name: string, tools: KnownTool[], file: string | undefined): string {
  const names = tools.map((tool) => tool.name);
  const meant = nearest(name, names);
  const related = meant
    ? [meant]
    : names.filter((known) => known.includes(name) || known.startsWith(name.replace(/[^.]*$/, "") || name));
  if (related.length > 0) return suggestion(...related);
  return name.startsWith("mcp.") && !file
    ? "Name the workflow too, after `wfc tools sync` has run for it."
    : "`wfc tools list` shows all, and with `--runtime` those of a module.";
}

const asJson = ({ name, source, description, needs, shape }: KnownTool) => ({
  ...{ name, source, description, needs },
  inputSchema: shape("input")?.described ?? shape("input")?.json,
  outputSchema: shape("output")?.described ?? shape("output")?.json,
});

function summary(description = ""): string {
  const [sentence = ""] = description.trim().split(/\n|(?<=\.) /);
  return sentence.length > LONGEST_SUMMARY ? `${sentence.slice(0, LONGEST_SUMMARY - 1)}…` : sentence;
}

function fieldLines(shape: Shape | undefined): string[] {
  if (!shape) return ["  anything"];
  const { type, json, described = json } = shape;
  if (type.kind !== "object" || type.fields.size === 0) return [`  ${formatType(type).replace("{}", "nothing")}`];
  const rows = Array.from(type.fields, ([name, field]) => [
    `  ${name}${field.optional ? "?" : ""}`,
    formatType(field.type),
    String(described.properties?.[name]?.description ?? "").replace(/\s+/g, " "),
  ]);
  return alignColumns(rows);
}
