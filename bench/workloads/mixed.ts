// A Markdown workflow of all common kinds of step, which hand one number along.
import { declare, MODEL, modelServer, START, skill, skillText, step } from "./markdown.js";
import type { Sized } from "./workload.js";

/** Some steps that belong together. */
interface Piece {
  steps: string[];
  /** The expression that gives the number after them, and what that makes of the number before. */
  gives: string;
  apply(n: number): number;
}

/** `id` is unique, `n` is the expression for the number so far, and `i` makes each piece differ from its like. */
type Kind = (id: string, n: string, i: number) => Piece;

const same = (n: number) => n;
const plus = (id: string, n: string, amount: number, ...more: string[]) =>
  step(id, "transform", `input: ${n}`, `expr: input + ${amount}`, "out: number", ...more);

const inferred: Kind = (id, n, i) => ({
  steps: [step(id, "transform", `input: ${n}`, `expr: "{ n: (input * 31 + ${i}) % 1009 }"`)],
  gives: `steps.${id}.n`,
  apply: (before) => (before * 31 + i) % 1009,
});

const KINDS: Kind[] = [
  (id, n) => ({
    steps: [step(id, "cli", `command: echo {{ ${n} }}`, "parse: json", "out: number", "retry: 1")],
    gives: `steps.${id}`,
    apply: same,
  }),
  inferred,
  (id, n, i) => ({
    steps: [
      step(id, "llm", `prompt: |\n    Review part ${i}:\n    {{ ${n} }}`, "schema: { ok: boolean, notes?: [string] }"),
    ],
    gives: `"{{ steps.${id}.ok ? ${n} : 0 }}"`,
    apply: same,
  }),
  (id, n, i) => ({
    steps: [
      plus(id, n, i % 7),
      declare(`branch ${id}_way`, `if: steps.${id} > 500`, `then: ${id}_high`, `else: ${id}_low`),
      plus(`${id}_high`, `steps.${id}`, 1),
      plus(`${id}_low`, `steps.${id}`, 2, `next: ${id}_join`),
      step(`${id}_join`, "tool", "tool: util.complete", `with:\n    n: steps.${id}_high ?? steps.${id}_low`),
    ],
    gives: `steps.${id}_join.n`,
    apply: (before) => before + (i % 7) + (before + (i % 7) > 500 ? 1 : 2),
  }),
  (id, n) => ({
    steps: [
      step(`${id}_put`, "tool", "tool: file.write", `with: { path: note.txt, content: "n={{ ${n} }}" }`),
      step(`${id}_get`, "tool", "tool: file.read", "with: { path: note.txt }", 'verify: [{ contains: "n=" }]'),
      step(id, "transform", `input: steps.${id}_get.content`, 'expr: "Number(input.slice(2))"'),
    ],
    gives: `steps.${id}`,
    apply: same,
  }),
  (id, n) => ({
    steps: [
      declare(`parallel ${id}`, `steps: [${id}_look, ${id}_add]`),
      step(`${id}_look`, "tool", "tool: file.exists", "with: { path: note.txt }"),
      plus(`${id}_add`, n, 3),
    ],
    gives: `steps.${id}_add`,
    apply: (before) => before + 3,
  }),
  (id, n) => ({
    steps: [
      declare(`loop ${id}`, `steps: [${id}_round]`, "until: index == 1", "max: 3"),
      plus(`${id}_round`, `steps.${id}_round ?? ${n}`, 1),
    ],
    gives: `steps.${id}_round`,
    apply: (before) => before + 2,
  }),
  (id, n) => ({
    steps: [plus(id, "item", 5, `each: [0, ${n}, 2]`)],
    gives: `steps.${id}[1]`,
    apply: (before) => before + 5,
  }),
  (id, n) => ({
    steps: [step(id, "call", "workflow: ./helper.md", `with:\n    start: ${n}`)],
    gives: `steps.${id}.n`,
    apply: (before) => before + 10,
  }),
];

const HELPER = skillText({ steps: [plus("add", "inputs.start", 10)], output: "steps.add" });

/** `count` counts declarations. Loops, fan-outs and calls run more steps than that. */
export const mixed: Sized = (count, variant) => {
  const steps: string[] = [];
  let [output, n] = ["inputs.start", START];
  for (let i = 0; steps.length < count; i++) {
    const next = (KINDS[i % KINDS.length] ?? inferred)(`s${i}`, output, i);
    const piece = steps.length + next.steps.length <= count ? next : inferred(`s${i}`, output, i);
    steps.push(...piece.steps);
    [output, n] = [piece.gives, piece.apply(n)];
  }
  const more = { files: { "helper.md": HELPER }, servers: modelServer(0) };
  return skill({ frontmatter: MODEL, steps, output, ...variant }, n, more);
};
