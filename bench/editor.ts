// `wfc lsp`, from an editor's side of the protocol.
import { Editor } from "../test/support/editor.js";
import { measure, median } from "./measure.js";
import { type Row, ratio } from "./rows.js";
import type { Stage } from "./stage.js";
import { mixed } from "./workloads.js";

const FILE = "skill.md";
const ROUNDS = 5;
const KEYSTROKES = ["", "s", "s1", "s1.", "s1.s"];

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** One session: the first diagnostics and then, as a read is typed, the diagnostics and the completion after each key. */
async function session(cwd: string, text: string): Promise<number[]> {
  const show = (editor: Editor, shown: string) => editor.type(FILE, shown).then(() => editor.diagnostics(FILE));
  const began = performance.now();
  const editor = await new Editor(cwd, { HOME: cwd }).start();
  await show(editor, text);
  const first = performance.now() - began;

  const typed = (name: string) => text.replace(/```\n$/, `step last type=cli {\n  stdin: steps.${name}\n$&`);
  const line = typed("").split("\n").length - 3;
  const [edits, completions]: [number[], number[]] = [[], []];
  for (const name of KEYSTROKES) {
    edits.push(await timed(() => show(editor, typed(name))));
    const complete = async () => {
      const items = await editor.completions(FILE, { line, character: `  stdin: steps.${name}`.length });
      if (items.length === 0) throw new Error("The server offers no step.");
    };
    completions.push(await timed(complete));
  }
  await editor.quit();
  return [first, median(edits), median(completions)];
}

const PHASES = [
  ["to the first diagnostics", 1.75],
  ["after an edit", 1],
  ["to complete `steps.`", 1],
] as const;

async function editing(stage: Stage, count: number) {
  const job = stage.wfc("check", mixed(count));
  const [check] = await measure(job);
  const rounds: number[][] = [];
  while (rounds.length < ROUNDS) rounds.push(await session(job.cwd, mixed(count)));
  return PHASES.map(([phase, limit], index) => {
    const figure = ratio({ ms: median(rounds.map((times) => times[index] ?? Number.NaN)) }, check, "check", limit);
    return { ...figure, basis: `${phase}: ${figure.basis}` };
  });
}

export const EDITOR_ROWS: Row[] = [3, 1000].map((count) => [
  `lsp: ${count.toLocaleString("en")} steps`,
  (stage) => editing(stage, count),
]);
