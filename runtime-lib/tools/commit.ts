import { join, relative, resolve } from "node:path";
import type { Tool } from "../steps/tool.js";
import { readKept } from "../workspace/carry.js";
import { commitChanges } from "../workspace/commit.js";
import { Workspace } from "../workspace/workspace.js";

/** Commits what the agent step `step`, a neighbour of this one, changed. */
export const gitCommitStep: Tool<{ step: string; message: string; also?: string[] }> = {
  name: "git.commit_step",
  effect: "local",
  async run({ step, message, also = [] }, attempt) {
    const { run, environment, path } = attempt;
    const target = path.slice(0, path.lastIndexOf("/") + 1) + step;
    // A step that failed and was resumed has made its changes in several goes.
    const goes = readKept(run.folder).filter((kept) => kept.step === target);
    const [first] = goes;
    if (!first) return { committed: false, left_out: [] };
    const workspace = await Workspace.at(join(environment.cwd, first.root), run.folder, environment.inherited);
    const extras = also.map((file) => relative(workspace.root, resolve(environment.cwd, file)));
    const { isMade, leftOut } = await commitChanges(
      workspace,
      first.before,
      goes.flatMap(({ changes }) => changes),
      message,
      extras,
    );
    if (leftOut.length > 0)
      attempt.notice(`left out files that had uncommitted edits before ${step} began: ${leftOut.join(", ")}`);
    return { committed: isMade, left_out: leftOut };
  },
};
