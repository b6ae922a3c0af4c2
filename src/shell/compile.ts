import { parse } from "unbash";
import type { Command, Expression } from "../ir/expressions.js";
import { withoutBackticks } from "./backticks.js";
import { findEvaluations, isTrustedAsCode, type Supplied } from "./evaluation.js";
import { ARITHMETIC_FORM } from "./evaluators.js";
import type { Hazard } from "./hazards.js";
import { isOneMark, MarkedCommand } from "./marks.js";
import { layOut, substitute } from "./quoting.js";
import { inspectSyntax } from "./syntax.js";

/** Shell code that holds no value itself, and reads the nth from `$wfc_n`. */
export interface ShellScript {
  source: string;
  values: { expression: Expression; inArithmetic?: boolean }[];
  programs: string[];
}

const PLACES = {
  name: "a name",
  delimiter: "a here-document's delimiter",
  pattern: "a pattern inside a here-document",
};

export function compileCommand(command: Command, supplied: Supplied): { script: ShellScript; hazards: Hazard[] } {
  const marked = new MarkedCommand(command);
  const [first] = marked.values;
  if (first && isOneMark(marked.source.trim())) return wholeCommand(first);

  const tree = parse(marked.source);
  const { hazards, programs } = inspectSyntax(tree, marked);
  const script: ShellScript = { source: marked.source, values: [], programs };
  if (hazards[0]?.kind === "syntax" || !(first || supplied.env || supplied.stdin)) return { script, hazards };

  const plain = withoutBackticks(marked.source, tree);
  const layout = layOut(plain.tree, plain.source);
  const evaluations = findEvaluations(tree, marked, supplied);
  const counted = new Set(evaluations.flatMap((hazard) => (hazard.kind === "arithmetic" ? [hazard.value] : [])));
  for (const [mark, value] of marked.values.entries()) {
    const quoting = layout.quotings.get(mark);
    if (quoting === "name" || quoting === "delimiter" || quoting === "pattern")
      hazards.push({ kind: "misplaced", value, place: PLACES[quoting] });
    if (quoting !== "arithmetic") continue;
    hazards.push({ kind: "arithmetic", value, by: "`$((…))`", safeForm: ARITHMETIC_FORM });
    counted.add(value);
  }
  script.source = substitute(plain.source, layout, (mark) => {
    const expression = marked.values[mark] as Expression;
    return `wfc_${script.values.push({ expression, inArithmetic: counted.has(expression) })}`;
  });
  return { script, hazards: [...hazards, ...evaluations] };
}

function wholeCommand(value: Expression): { script: ShellScript; hazards: Hazard[] } {
  const safeForm = "Write the command out, and pass the value as an argument: `echo VALUE`.";
  return {
    script: { source: 'eval "$wfc_1"', values: [{ expression: value }], programs: [] },
    hazards: isTrustedAsCode(value) ? [] : [{ kind: "evaluated", value, by: "the step", safeForm }],
  };
}
