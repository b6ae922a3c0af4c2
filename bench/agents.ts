import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Job, measure } from "./measure.js";
import { type Figure, type Row, ratio } from "./rows.js";
import type { Stage } from "./stage.js";
import { markdown } from "./workloads.js";

const FILES = 10_000;
const STEPS = 5;
const EDITED = "src/0/0.js";

const STAND_IN = `#!/bin/sh
echo $$ >> ${EDITED}
echo '{"type":"result","subtype":"success","result":"done","session_id":"s"}'
`;

const steps = (body: string) =>
  markdown(
    "",
    Array.from({ length: STEPS }, (_, index) => `step s${index} ${body}`),
  );

function repository(stage: Stage): { cwd: string; git(...args: string[]): void } {
  const file = (index: number) => [`src/${index % 100}/${index}.js`, `export default ${index};\n`];
  const cwd = stage.folder(Object.fromEntries(Array.from({ length: FILES }, (_, index) => file(index))));
  const env = { PATH: process.env.PATH, HOME: cwd };
  const git = (...args: string[]) => void execFileSync("git", args, { cwd, env, stdio: "ignore" });
  git("init");
  git("add", "--all");
  git("-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0", "commit", "--message=Start");
  return { cwd, git };
}

/** What agent steps take beyond command steps that start the same stand-in, which edits one file. */
async function agentStep(stage: Stage): Promise<Figure[]> {
  const { cwd, git } = repository(stage);
  const program = join(stage.folder({ agent: STAND_IN }), "agent");
  chmodSync(program, 0o755);
  const runs = join(stage.folder({}), "runs");
  const prepare = () => {
    rmSync(runs, { recursive: true, force: true });
    git("checkout", "--", EDITED);
  };
  const inRepository = async (workflow: string): Promise<Job> => {
    const script = join((await stage.script(workflow)).cwd, "skill.mjs");
    return { cwd, args: [script, "--runs-dir", runs], prepare };
  };
  const [agents, commands, status] = await measure(
    await inRepository(steps(`type=agent {\n  prompt: Edit.\n  program: ${program}\n  allowed_paths: [src/]\n}`)),
    await inRepository(steps(`type=cli {\n  command: exec ${program}\n}`)),
    { cwd, program: "git", args: ["status"] },
  );
  return [ratio({ ms: (agents.ms - commands.ms) / STEPS }, status, "git status", 3)];
}

export const AGENT_ROWS: Row[] = [["script: an agent step's own cost, among 10,000 files", agentStep]];
