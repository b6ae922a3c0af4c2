// What `wfc init` can tell of the project in the current folder.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { field, isRecord } from "../../runtime-lib/values.js";
import { Git } from "../../runtime-lib/workspace/git.js";
import { listSkills } from "../frontends/project-skills.js";
import { allSteps } from "../ir/walk.js";
import type { ModelChoice } from "../ir/workflow.js";
import { type Commands, commandsOfProject, isInstalled, textOf } from "./commands.js";

const CI_FILES = [".github/workflows", ".gitlab-ci.yml", ".circleci", "azure-pipelines.yml", "Jenkinsfile"];
/** Those that need no `permission_mode` of their own to edit files, and whose program has their name. */
const AGENT_CLIS = ["claude", "codex", "opencode"];

export interface History {
  /** The branch that others merge into. */
  base: string;
  /** The current branch has commits that `base` lacks. */
  isAhead: boolean;
  hasTags: boolean;
  /** There is no commit since the newest tag. */
  isReleased: boolean;
  subjects: string[];
}

export interface Repository {
  name: string;
  description?: string;
  dependencies: string[];
  commands: Commands;
  /** Absent outside a git repository, and before its first commit. */
  history?: History;
  hasCi: boolean;
  /** An agent CLI on PATH. */
  agent?: string;
  /** The project's skills, and the models that they use. */
  skills: string[];
  models: ModelChoice[];
}

export async function surveyRepository(): Promise<Repository> {
  const manifest = parseJson(textOf("package.json"));
  const [name, description] = ["name", "description"].map((key): unknown => field(manifest, key));
  const skills = listSkills();
  return {
    name: typeof name === "string" ? name : basename(process.cwd()),
    description: typeof description === "string" ? description : undefined,
    dependencies: ["dependencies", "devDependencies"]
      .map((key): unknown => field(manifest, key))
      .flatMap((packages) => (isRecord(packages) ? Object.keys(packages) : [])),
    commands: commandsOfProject(manifest),
    history: isInstalled("git") ? await readHistory(new Git(process.cwd(), process.env)) : undefined,
    hasCi: CI_FILES.some((path) => existsSync(path)),
    agent: AGENT_CLIS.find(isInstalled),
    skills: skills.map((skill) => skill.name),
    models: skills
      .flatMap(({ workflow }) => (workflow ? allSteps(workflow) : []))
      .flatMap((step) => (step.kind === "llm" ? step.model : [])),
  };
}

async function readHistory(git: Git): Promise<History | undefined> {
  const lines = async (...args: string[]) => (await git.ask(args))?.split("\n").filter(Boolean) ?? [];
  const usualBases = ["main", "master", "trunk", "develop"];
  const [subjects, [remoteHead], branches, [current = "HEAD"], [tag]] = await Promise.all([
    lines("log", "--max-count=10", "--no-show-signature", "--format=%s"),
    lines("symbolic-ref", "--short", "refs/remotes/origin/HEAD"),
    lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes/origin"),
    lines("symbolic-ref", "--short", "HEAD"),
    lines("tag", "--sort=-version:refname"),
  ]);
  if (subjects.length === 0) return undefined;
  const candidates = [remoteHead, ...usualBases, ...usualBases.map((name) => `origin/${name}`)];
  const base = candidates.find((name) => name && branches.includes(name)) ?? current;
  const isPast = async (ref: string) => (await lines("rev-list", "--max-count=1", "HEAD", `^${ref}`, "--")).length > 0;
  const [isAhead, hasNews] = await Promise.all([isPast(base), tag === undefined || isPast(`refs/tags/${tag}`)]);
  return { base, isAhead, hasTags: tag !== undefined, isReleased: !hasNews, subjects };
}
