import { type State, stateOf } from "./changes.js";
import type { Git } from "./git.js";

export interface Position {
  /** Absent before the first commit. */
  head?: string;
  /** The full name of the branch that is checked out. */
  branch?: string;
}

/** A path that may differ from HEAD. */
export interface Suspect {
  path: string;
  committed?: State;
  /** As git sees it, which on some file systems is not what the file's own bits say. */
  mode?: string;
}

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
  ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=none", "--no-renames"],
];

/** All that a snapshot needs of git, from one pass over the files. */
export async function readStatus(git: Git): Promise<Position & { suspects: Suspect[]; passedOver: string[] }> {
  const position: Position = {};
  const suspects = new Map<string, Suspect>();
  // An ignored folder is one entry, which ends in a slash.
  const passedOver: string[] = [];
  // Refreshing the index would take its lock from under an agent that works beside this one.
  for (const line of await git.fields(STATUS, { env: { GIT_OPTIONAL_LOCKS: "0" } })) {
    const [kind, ...words] = line.split(" ");
    if (kind === "#") {
      const [name, value] = words;
      if (name === "branch.oid" && value !== "(initial)") position.head = value;
      if (name === "branch.head" && value !== "(detached)") position.branch = `refs/heads/${value}`;
      continue;
    }
    if (kind === "!") {
      passedOver.push(words.join(" "));
      continue;
    }
    // A file that was taken out of the index is listed twice, first with its state in HEAD.
    const suspect = suspectOf(kind, words);
    if (!suspects.has(suspect.path)) suspects.set(suspect.path, suspect);
  }
  return { ...position, suspects: [...suspects.values()], passedOver };
}

/** The columns are those of "Porcelain Format Version 2" in git-status(1). In a conflict, HEAD is stage 2. */
function suspectOf(kind: string | undefined, words: string[]): Suspect {
  const from = (column: number) => words.slice(column).join(" ");
  if (kind === "1") return { path: from(7), committed: stateOf(words[2], words[5]), mode: words[4] };
  if (kind === "u") return { path: from(9), committed: stateOf(words[3], words[7]), mode: words[5] };
  return { path: from(0).replace(/\/$/, "") };
}
