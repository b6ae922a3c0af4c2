// `wfc lsp`, from an editor's side of the protocol.
import { Editor } from "../../test/support/editor.js";
import { setUp, timed } from "../harness/jobs.js";
import type { MakeJob, Row } from "../harness/row.js";
import type { Place } from "../harness/stage.js";
import { SKILL } from "../workloads/markdown.js";
import { mixed } from "../workloads/mixed.js";

const READ = "  stdin: steps.";

async function show(editor: Editor, text: string, wantsErrors: boolean): Promise<void> {
  await editor.type(SKILL, text);
  const errors = (await editor.diagnostics(SKILL)).filter(({ severity }) => severity === 1);
  if (errors.length > 0 !== wantsErrors) throw new Error(`The server reports ${errors.length} errors.`);
}

const start = ({ cwd, env }: Place) => new Editor(cwd, env).start();

const opening: MakeJob = async (stage, size) => {
  const workload = mixed(size);
  const place = await setUp(stage, workload);
  return {
    async time() {
      const began = performance.now();
      const editor = await start(place);
      try {
        await show(editor, workload.files[SKILL] ?? "", false);
        return performance.now() - began;
      } finally {
        await editor.quit();
      }
    },
  };
};

/** In each round, a new last step reads a name that the server has not seen before. */
const typing =
  (phase: "edit" | "completion"): MakeJob =>
  async (stage, size) => {
    const workload = mixed(size);
    const [text, editor] = [workload.files[SKILL] ?? "", await start(await setUp(stage, workload))];
    stage.onClose(() => editor.quit());
    await show(editor, text, false);
    let round = 0;
    return {
      async time() {
        const typed = text.replace("output {", `step last type=cli {\n  command: cat\n${READ}new${round++}\n}\n\n$&`);
        const position = { line: typed.split("\n").findIndex((line) => line.startsWith(READ)), character: READ.length };
        const edit = await timed(() => show(editor, typed, true));
        const completion = await timed(async () => {
          const items = await editor.completions(SKILL, position);
          if (!items.some(({ label }) => label === "s2")) throw new Error("The server does not offer the steps.");
        });
        return { edit, completion }[phase];
      },
    };
  };

export const EDITOR_ROWS: Row[] = Object.entries({
  "to the first diagnostics": opening,
  "after an edit": typing("edit"),
  "to complete `steps.`": typing("completion"),
}).map(([name, job]) => ({ name: `\`lsp\`, ${name}`, sizes: [3, 100, 1000], job }));
