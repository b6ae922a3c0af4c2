// The commands that run workflows on somebody's behalf: by name, by the clock, or for an agent.
import { SKILLS_FOLDER } from "../../frontends/usual-paths.js";
import type { McpOptions } from "../mcp.js";
import type { RunCommandOptions } from "../run.js";
import type { WatchOptions } from "../watch.js";
import { collect, type Declare, runtimeOption } from "./declare.js";
import { passingFlagsOn, RECORD_OPTION } from "./running.js";

export const serving: Declare = (wfc, finish) => {
  passingFlagsOn(wfc.command("watch").description("run a workflow on a schedule, or when files change"))
    .option("--cron <expression>", 'when to run, such as "0 9 * * 1-5"')
    .option("--timezone <zone>", "the time zone of --cron (default: this machine's)")
    .option("--on-change <glob>", "the files to watch; repeatable, and ! takes files out", collect)
    .option("--writes <glob>", "all that a run writes, so that other changes during a run start another", collect)
    .option("--no-writes", "a run writes none of the watched files")
    .action(async (file: string, flags: string[], options: WatchOptions) =>
      finish(await (await import("../watch.js")).watch(file, flags, options)),
    );

  const skills = wfc
    .command("skills")
    .description(`list or run the workflows in ${SKILLS_FOLDER}`)
    .enablePositionalOptions();
  skills
    .command("list")
    .description("list them, with their inputs")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => finish((await import("../skills.js")).listProjectSkills(options)));
  passingFlagsOn(skills.command("run").description("run one by its name"), ["<name>", "the skill"])
    .option(...RECORD_OPTION)
    .action(async (name: string, flags: string[], options: RunCommandOptions) =>
      finish(await (await import("../skills.js")).runSkill(name, flags, options)),
    );

  wfc
    .command("mcp")
    .description("serve the project's workflows to an agent, over MCP on stdio")
    .option("--project <dir>", "the folder to work in, outside which no workflow is read", ".")
    .option("--runs-dir <dir>", "where runs are kept")
    .addOption(runtimeOption())
    .action(async (options: McpOptions) => finish(await (await import("../mcp.js")).mcp(options)));
};
