import { existsSync } from "node:fs";
import { composioNames } from "../../runtime-lib/composio/names.js";
import type { Inquiry } from "../../runtime-lib/extensions/discover.js";
import { namesServing } from "../../runtime-lib/extensions/families.js";
import type { ToolEntry } from "../../runtime-lib/extensions/foreign-tools.js";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { plural } from "../../runtime-lib/progress/format.js";
import { readText } from "../../runtime-lib/read-text.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { equal, field } from "../../runtime-lib/values.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { syncedFileOf } from "../extensions/entries.js";
import { Loader } from "../frontends/loader.js";
import { withCallees } from "../ir/walk.js";
import type { Workflow } from "../ir/workflow.js";
import { ask } from "../tools/ask.js";
import { toolNamesOf } from "../tools/known-tools.js";
import { EXIT, tell, tellDiagnostics } from "./output.js";
import { writeFiles } from "./write-files.js";

export interface SyncOptions {
  runtime?: string;
  check?: boolean;
}

const COMMENT = "Written by `wfc tools sync`. Commit it, and do not edit it.";

/** The workflow is read but not checked, since its types are what may be out of date. */
export async function syncTools(file: string, { runtime, check }: SyncOptions): Promise<number> {
  const loader = new Loader(new Diagnostics());
  const root = loader.workflow(file);
  const module =
    runtime === undefined
      ? undefined
      : await (await import("../extensions/read-module.js")).readModule(runtime, loader);
  tellDiagnostics(loader.diagnostics);
  if (!root || loader.diagnostics.hasErrors) return EXIT.failure;

  const all = withCallees(root);
  const workflows = all.filter((one) => one.mcpServers || one.composio || (module && one === root));
  if (workflows.length === 0) {
    tell(`error: ${file} has no \`mcp_servers\` or \`composio\`. For the plugins of a module, add --runtime.`);
    return EXIT.failure;
  }
  const used = all.flatMap(toolNamesOf);
  const inquiries = workflows.map((one) => ({
    ...inquiryOf(one),
    module: module && one === root ? { used } : undefined,
  }));
  const answers = await ask(inquiries, module?.runtime);
  if (!answers) return EXIT.failure;

  const files = workflows.map((workflow, index) => {
    const path = syncedFileOf(workflow.span.source.path);
    const before = entriesIn(path);
    // Without its module, what a module had said stays.
    const kept = inquiries[index]?.module ? [] : (before ?? []).filter((entry) => entry.fromModule);
    const found = [...kept, ...(answers[index] ?? [])].filter((entry) => entry.inputSchema ?? entry.outputSchema);
    const tools = [...new Map(found.map((entry) => [entry.name, entry])).values()].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    return {
      path,
      tools,
      isCurrent: equal(before, tools),
      text: `${JSON.stringify({ $comment: COMMENT, tools }, null, 2)}\n`,
    };
  });
  const stale = files.filter(({ isCurrent }) => !isCurrent);
  if (!check && !writeFiles(stale, stale[0]?.path ?? file)) return EXIT.failure;
  const command = `wfc tools sync ${shellQuote(file)}${runtime ? ` --runtime ${shellQuote(runtime)}` : ""}`;
  for (const { path, tools, isCurrent } of files) {
    if (isCurrent) tell(`${path} is up to date.`);
    else if (check) tell(`${path} is ${existsSync(path) ? "out of date" : "missing"}. Run: ${command}`);
    else tell(`Wrote ${plural(tools.length, "tool")} to ${path}.`);
  }
  return check && stale.length > 0 ? EXIT.failure : EXIT.success;
}

/** A toolkit has hundreds of tools, so only those of the steps are asked for. */
function inquiryOf(workflow: Workflow): Inquiry {
  const { mcpServers: servers, composio: settings } = workflow;
  const offered = settings ? composioNames(settings) : [];
  const used = toolNamesOf(workflow).filter((name) => namesServing(name).some((family) => offered.includes(family)));
  return { servers, composio: settings && { settings, used } };
}

function entriesIn(path: string): (ToolEntry & { fromModule?: true })[] | undefined {
  const tools: unknown = existsSync(path) ? field(parseJson(readText(path)), "tools") : undefined;
  return Array.isArray(tools) ? tools.filter(Boolean) : undefined;
}
