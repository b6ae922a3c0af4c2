import { realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Tool } from "../steps/tool.js";
import { commitChanges } from "../workspace/commit.js";
import { readKept } from "../workspace/kept.js";
import { Workspace } from "../workspace/workspace.js";

/** Commits what the agent step `step`, a neighbour of this one, changed, and the files in `also`. */
export const gitCommitStep: Tool<{ step: string; message: string; also?: string[] }> = {
  name: "git.commit_step",
  effect: "local",
  async run({ step, message, also = [] }, attempt) {
    const { run, environment, path } = attempt;
    const target = path.slice(0, path.lastIndexOf("/") + 1) + step;
    const kept = readKept(run.folder);
    // A step that failed and was resumed has made its changes in several goes.
    const own = kept.filter((go) => go.step === target && !go.isNested);
    const root = own[0]?.root ?? "";
    const workspace = await Workspace.at(join(environment.cwd, root), run.folder, environment.inherited);
    const { isMade, leftOut } = await commitChanges(workspace, {
      paths: new Set(own.flatMap(({ changes }) => changes.map(({ path }) => path))),
      goes: kept.filter((go) => go.root === root),
      also: also.map((file) => relative(workspace.root, resolve(realpathSync(environment.cwd), file))),
      message,
    });
    if (leftOut.length > 0)
      attempt.notice(`left out files that also have uncommitted edits by someone else: ${leftOut.join(", ")}`);
    return { committed: isMade, left_out: leftOut };
  },
};
