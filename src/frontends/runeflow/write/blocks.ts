// States once, in a `block`, the settings that the steps of one type have in common.
import type { Form } from "../steps/keys.js";

/** A step or a block, with each key's lines by the key. */
export interface Written {
  form: Form;
  lines: Map<string, string>;
  /** The block that supplies its other keys. */
  block?: string;
}

/** What makes a step the one that it is stays with it, even if others happen to have the same. */
const IDENTITY = [
  "prompt",
  "command",
  "expr",
  "tool",
  "with",
  "message",
  "workflow",
  "needs",
  "each",
  "run_on",
  "label",
  "folder",
];
const GROUPS: Form[] = ["branch", "parallel", "loop"];
/** Below this, a block saves too little to be worth the look-up. */
const FEWEST_SAVED = 3;

/** Takes the shared keys out of `steps`, and gives the blocks by name. */
export function extractBlocks(steps: Written[]): Map<string, Written> {
  const blocks = new Map<string, Written>();
  for (const form of new Set(steps.map((step) => step.form))) {
    const peers = steps.filter((step) => step.form === form);
    const shared = GROUPS.includes(form) ? new Map<string, string>() : sharedLines(peers);
    const uses = peers.flatMap(({ lines }) => [...shared].filter(([key, line]) => lines.get(key) === line));
    if (uses.length - shared.size < FEWEST_SAVED) continue;
    const name = `${form}-defaults`;
    blocks.set(name, { form, lines: shared });
    for (const peer of peers) {
      peer.block = name;
      for (const [key, line] of shared) if (peer.lines.get(key) === line) peer.lines.delete(key);
    }
  }
  return blocks;
}

/** A step can override a key of its block but not remove it, so only keys that all steps have can be shared. */
function sharedLines(peers: Written[]): Map<string, string> {
  const shared = new Map<string, string>();
  for (const key of peers[0]?.lines.keys() ?? []) {
    if (IDENTITY.includes(key) || !peers.every(({ lines }) => lines.has(key))) continue;
    const counts = new Map<string, number>();
    for (const { lines } of peers) {
      const line = lines.get(key) ?? "";
      counts.set(line, (counts.get(line) ?? 0) + 1);
    }
    const usual = [...counts].find(([, count]) => count > 1 && count * 2 >= peers.length);
    if (usual) shared.set(key, usual[0]);
  }
  return shared;
}
