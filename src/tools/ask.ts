// Asks a runtime module, MCP servers and Composio for their tools. Only `wfc tools` runs any of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Inquiry } from "../../runtime-lib/extensions/discover.js";
import type { ToolEntry } from "../../runtime-lib/extensions/foreign-tools.js";
import { inRuntime, MODULE_NAME } from "../bundling/runtime-modules.js";
import type { RuntimeModule } from "../ir/extensions.js";

/** Gives the tools for each inquiry, or nothing once the reason has been told. */
export async function ask(
  inquiries: Inquiry[],
  runtime: RuntimeModule | undefined,
): Promise<ToolEntry[][] | undefined> {
  const { bundleScript } = await import("../codegen/script/bundle.js");
  const program = [
    `import { discover } from ${JSON.stringify(inRuntime("extensions", "discover.js"))};`,
    `const load = ${runtime ? `() => import(${JSON.stringify(MODULE_NAME)})` : "undefined"};`,
    `export const run = discover(JSON.parse(${JSON.stringify(JSON.stringify(inquiries))}), load);`,
  ];
  const script = await bundleScript(program.join("\n"), { runtime });
  // The author's code gets a process of its own, as it would in a script.
  const child = spawn(process.execPath, ["--input-type=module"], { stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.end(script);
  const [answer, [exitCode]] = await Promise.all([text(child.stdout), once(child, "close")]);
  // A program that the module has started may have written before it.
  return exitCode === 0 && answer ? JSON.parse(answer.trimEnd().split("\n").at(-1) ?? "") : undefined;
}
