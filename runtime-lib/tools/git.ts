import type { Attempt } from "../engine/action.js";
import { argumentError, StepError } from "../errors.js";
import { describeExit } from "../processes/command.js";
import { runProcess } from "../processes/spawn.js";
import type { Tool } from "../steps/tool.js";

type NoInput = Record<string, never>;

/** Settings that would change what the tools below have to parse. */
const NEUTRAL = ["core.quotePath=false", "color.ui=false", "column.ui=never", "log.showSignature=false"].flatMap(
  (setting) => ["-c", setting],
);

const NEUTRAL_DIFF = ["--no-color", "--no-relative", "--find-renames", "-O/dev/null"];

/** With `optional`, exit code 1 (git's "there is none") gives an empty text. */
async function git(attempt: Attempt, args: string[], { optional = false } = {}): Promise<string> {
  const result = await runProcess(attempt, "git", [...NEUTRAL, ...args], { env: { GIT_TERMINAL_PROMPT: "0" } });
  if (result.exit_code === 0 || (optional && result.exit_code === 1)) return result.stdout;
  throw new StepError({ name: "GitError", message: describeExit(attempt, "git", result), reason: "worker_error" });
}

async function currentBranch(attempt: Attempt): Promise<string> {
  const ref = await git(attempt, ["symbolic-ref", "--quiet", "HEAD"], { optional: true });
  if (ref === "") throw argumentError("HEAD is detached, so there is no current branch. Switch to a branch first.");
  return ref.trim().replace(/^refs\/heads\//, "");
}

/** Git's own complaint about a range is a page of usage, or a word on ambiguous arguments. */
async function assertCommit(attempt: Attempt, base: string): Promise<void> {
  if (await isCommit(attempt, base)) return;
  const advice = "Give a branch, a tag or a commit. A shallow clone, as in CI, may have to fetch it first.";
  throw argumentError(`\`base\` is ${JSON.stringify(base)}, which is no commit in this repository. ${advice}`);
}

async function isCommit(attempt: Attempt, revision: string): Promise<boolean> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  return (await git(attempt, args, { optional: true })) !== "";
}

export const gitCurrentBranch: Tool<NoInput> = {
  name: "git.current_branch",
  effect: "none",
  run: async (_, attempt) => ({ branch: await currentBranch(attempt) }),
};

export const gitDiffSummary: Tool<{ base: string }> = {
  name: "git.diff_summary",
  effect: "none",
  async run({ base }, attempt) {
    await assertCommit(attempt, base);
    const diff = (...format: string[]) =>
      git(attempt, ["diff", ...NEUTRAL_DIFF, ...format, "--end-of-options", `${base}...HEAD`, "--"]);
    // The widths keep long paths whole.
    const stat = await diff("--stat=1000,1000", "--stat-graph-width=40");
    const names = await diff("--name-only", "-z");
    return { base, summary: stat.trim() || "No changes.", files: names.split("\0").filter(Boolean) };
  },
};

const COMMIT_FIELDS = ["%H", "%s", "%b", "%an", "%aI"];

export const gitLog: Tool<{ base?: string; limit?: number }> = {
  name: "git.log",
  effect: "none",
  async run({ base = "", limit }, attempt) {
    if (limit !== undefined && limit < 0) throw argumentError(`\`limit\` must be 0 or more, but is ${limit}.`);
    if (base) await assertCommit(attempt, base);
    else if (!(await isCommit(attempt, "HEAD"))) return { base, count: 0, commits: [] };
    const options = ["-z", "--encoding=UTF-8", `--format=${COMMIT_FIELDS.join("%x00")}`, `--max-count=${limit ?? -1}`];
    const fields = (
      await git(attempt, ["log", ...options, "--end-of-options", base ? `${base}..HEAD` : "HEAD", "--"])
    ).split("\0");
    const commits = Array.from({ length: Math.floor(fields.length / COMMIT_FIELDS.length) }, (_, index) => {
      const [hash, subject, body, author, date] = fields.slice(
        index * COMMIT_FIELDS.length,
        (index + 1) * COMMIT_FIELDS.length,
      );
      return { hash, subject, body: body?.trim(), author, date };
    });
    return { base, count: commits.length, commits };
  },
};

export const gitTagList: Tool<{ pattern?: string }> = {
  name: "git.tag_list",
  effect: "none",
  async run({ pattern }, attempt) {
    // Without the suffix rule, git puts v2.0.0-rc.1 above v2.0.0.
    const list = [
      "-c",
      "versionsort.suffix=-",
      "tag",
      "--list",
      "--sort=-version:refname",
      "--",
      ...(pattern ? [pattern] : []),
    ];
    const tags = (await git(attempt, list)).split("\n").filter(Boolean);
    return { tags, latest: tags[0] };
  },
};

export const gitPushCurrentBranch: Tool<NoInput> = {
  name: "git.push_current_branch",
  effect: "remote",
  async run(_, attempt) {
    const branch = await currentBranch(attempt);
    const remote = await pushRemote(attempt, branch);
    // The branch is named on both sides: one started from origin/main tracks main, and must not be pushed there.
    await git(attempt, ["push", "--set-upstream", "--", remote, `refs/heads/${branch}:refs/heads/${branch}`]);
    return { branch, remote };
  },
};

/** Git's own order of preference. */
async function pushRemote(attempt: Attempt, branch: string): Promise<string> {
  for (const key of [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`]) {
    const remote = (await git(attempt, ["config", "--get", key], { optional: true })).trim();
    if (remote && remote !== ".") return remote;
  }
  const [only, other] = (await git(attempt, ["remote"])).split("\n");
  return only && !other ? only : "origin";
}
