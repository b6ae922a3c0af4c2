import { forEachChild, type SyntaxNode, type Word } from "unbash";
import type { Hazard } from "./hazards.js";
import type { MarkedCommand } from "./marks.js";

const BUILT_INS = new Set(
  ". : [ alias break cd command continue echo eval exec exit export false getopts hash kill local printf pwd read readonly return set shift test times trap true type ulimit umask unset wait".split(
    " ",
  ),
);

/** Gives what is wrong with a parsed command, and the programs that it names. */
export function inspectSyntax(script: SyntaxNode, marked: MarkedCommand): { hazards: Hazard[]; programs: string[] } {
  const hazards: Hazard[] = [];
  const [programs, functions] = [new Set<string>(), new Set<string>()];
  const stretch = (start: number, end: number) => ({
    start: marked.unmarked(start),
    end: marked.unmarked(Math.min(end, marked.source.length)),
  });

  /** Inside backticks with escapes, positions are not those of the source, so `outer` stands for them. */
  function visit(node: SyntaxNode, outer: SyntaxNode | undefined): void {
    const place = outer ?? node;
    if (node.type === "Script") {
      const [error] = node.errors ?? [];
      const start = outer?.pos ?? error?.pos ?? 0;
      const length = /token '(.+)'/.exec(error?.message ?? "")?.[1]?.length ?? 1;
      if (error)
        hazards.push({
          kind: "syntax",
          problem: error.message.replace(/'(.+?)'/g, "`$1`"),
          ...stretch(start, start + length),
        });
    }
    if (node.type === "HereDoc" && node.delimiter && !node.closing) {
      hazards.push({
        kind: "syntax",
        problem: `no line of just \`${node.delimiter.value}\` ends the here-document`,
        ...stretch(place.pos, place.end),
      });
    }
    if (node.type === "Word" && !outer && endsLineWithEscapedBlank(node, marked.source))
      hazards.push({ kind: "escaped-blank", ...stretch(node.end - 2, node.end) });
    if (node.type === "Function") functions.add(node.name.value);
    if (node.type === "Command" && node.name && /^[\w./+-]+$/.test(node.name.value)) programs.add(node.name.value);
    const bashism = bashismOf(node);
    if (bashism)
      hazards.push({ kind: "bash", feature: bashism[0], instead: bashism[1], ...stretch(place.pos, place.end) });
    forEachChild(node, (child) =>
      visit(child, outer ?? (child.type === "Script" && child.source !== undefined ? node : undefined)),
    );
  }

  visit(script, undefined);
  // The first error leaves the parser guessing about the rest.
  const error = hazards.find(({ kind }) => kind === "syntax");
  return {
    hazards: error ? [error] : hazards,
    programs: [...programs].filter((name) => !BUILT_INS.has(name) && !functions.has(name)),
  };
}

const endsLineWithEscapedBlank = ({ text, end }: Word, source: string): boolean =>
  /(?<!\\)\\[ \t]$/.test(text) && /^[ \t]*\n\s*\S/.test(source.slice(end));

function bashismOf(node: SyntaxNode): [feature: string, instead: string] | undefined {
  const viaBash = "Put that code in a script that begins with `#!/bin/bash`, and call it.";
  switch (node.type) {
    case "TestCommand":
      return ["`[[ … ]]`", "Write `[ … ]`, or `case` for patterns."];
    case "HereString":
      return ["`<<<`", "Write `printf '%s\\n' … |` before the command, or give the step `stdin`."];
    case "ArithmeticCommand":
      return ["`(( … ))`", "Write `[ $(( … )) -ne 0 ]`."];
    case "AnsiCQuoted":
      return ["`$'…'`", "Write `\"$(printf '…')\"`."];
    case "ProcessSubstitution":
      return ["`<( … )`", "Use a pipe or a temporary file."];
    case "Redirect":
      return node.operator.startsWith("&") ? [`\`${node.operator}\``, "Write `> file 2>&1`."] : undefined;
    case "Command":
      return node.name?.value === "source" ? ["`source`", "Write `.` instead."] : undefined;
    case "ArrayValue":
      return ["An array", viaBash];
    case "ArithmeticFor":
    case "Replace":
    case "Slice":
    case "CaseModification":
      return ["This form", viaBash];
    default:
      return undefined;
  }
}
