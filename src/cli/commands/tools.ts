import type { ToolsOptions } from "../tools.js";
import type { SyncOptions } from "../tools-sync.js";
import { type Declare, runtimeOption } from "./declare.js";

const WORKFLOW = "a workflow, to include the tools that were synced for it";

export const tools: Declare = (wfc, finish) => {
  const group = wfc.command("tools").description("list and inspect tools, and fetch MCP servers' schemas");
  group
    .command("list")
    .description("list the built-in tools, and those of the project's registry")
    .argument("[file]", WORKFLOW)
    .addOption(runtimeOption())
    .option("--json", "print JSON")
    .action(async (file: string | undefined, options: ToolsOptions) =>
      finish(await (await import("../tools.js")).listTools(file, options)),
    );
  group
    .command("inspect")
    .description("show what a tool takes and gives")
    .argument("<tool>", "such as git.log")
    .argument("[file]", WORKFLOW)
    .addOption(runtimeOption())
    .option("--json", "print JSON, with the schemas")
    .action(async (name: string, file: string | undefined, options: ToolsOptions) =>
      finish(await (await import("../tools.js")).inspectTool(name, file, options)),
    );
  group
    .command("sync")
    .description("write the schemas of a workflow's MCP and Composio tools to a file beside it, for check and build")
    .argument("<file>", "the workflow")
    .addOption(runtimeOption())
    .option("--check", "write nothing, and fail if the file is out of date")
    .action(async (file: string, options: SyncOptions) =>
      finish(await (await import("../tools-sync.js")).syncTools(file, options)),
    );
};
