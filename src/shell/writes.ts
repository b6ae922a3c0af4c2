import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Command } from "../ir/expressions.js";
import { MarkedCommand } from "./marks.js";

const READERS = new Set(
  ": [ basename cat cmp cut date diff dirname echo exit false grep head jq ls printf pwd read set sleep tail test tr true wc".split(
    " ",
  ),
);
/** These write at most the paths among their arguments, and what is under those. */
const WRITERS = new Set(["mkdir", "rm", "rmdir", "tee", "touch"]);
const GIT_READERS = new Set(["diff", "log", "ls-files", "rev-parse", "show", "status"]);

/** The paths under which a command may write. Nothing if it may write anywhere, as most programs may. */
export function pathsWrittenBy(command: Command): string[] | undefined {
  const written: (string | undefined)[] = [];
  function visit(node: SyntaxNode): void {
    if (node.type === "Redirect" && node.operator.includes(">")) {
      const isCopy = node.operator === ">&" && /^[\d-]$/.test(node.target?.text ?? "");
      if (!isCopy) written.push(fixedPath(node.target?.text));
    }
    if (node.type === "Command" && node.name) {
      const program = node.name.text;
      const args = node.args.map(({ text }) => text);
      const onlyReads =
        READERS.has(program) ||
        (program === "git" && GIT_READERS.has(args[0] ?? "") && !args.some((arg) => arg.includes("--output")));
      if (WRITERS.has(program)) written.push(...args.filter((arg) => !/^-\w+$/.test(arg)).map(fixedPath));
      else if (!onlyReads) written.push(undefined);
    }
    forEachChild(node, visit);
  }
  visit(parse(new MarkedCommand(command).source));
  return written.every((path) => path !== undefined) ? written : undefined;
}

/** A word that means the same in every run. */
function fixedPath(word = ""): string | undefined {
  return /^(["']?)([\p{L}\p{N}_./@+ -]+)\1$/u.exec(word)?.[2];
}
