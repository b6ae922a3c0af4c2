// Asks a model by way of a workflow of one step. So keys, providers, retries and secrets are as they are in any run.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../runtime-lib/errors.js";
import type { Display } from "../../runtime-lib/progress/display.js";
import { openScript } from "../cache/scripts.js";
import { readingFrom } from "../frontends/buffers.js";
import { buildFile, type CompileOptions } from "../pipeline/compile.js";
import { replaceFiles } from "../support/replace-files.js";
import type { Llm } from "./models.js";

/** The model could not be asked, or gave no answer of the right form. */
export class NoAnswer extends Error {}

export interface Consultation extends CompileOptions {
  llm: Llm;
  signal: AbortSignal;
  display: Display;
}

export type Ask<Field extends string> = (prompt: string) => Promise<Record<Field, string>>;

/** Lets `use` ask for texts named `fields`, as often as it needs to. `step` names the calls in the progress. */
export async function withModel<Field extends string, Result>(
  { llm, runtime, signal, display }: Consultation,
  step: string,
  fields: Field[],
  use: (ask: Ask<Field>) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "wfc-init-"));
  try {
    const [source, script] = [join(folder, "init.md"), join(folder, "init.mjs")];
    const readFile = readingFrom([[source, askingWorkflow(llm, step, fields)]]);
    const { files, diagnostics } = await buildFile(source, script, { runtime, readFile, hosting: "run" });
    const problems = diagnostics.list().map(({ message, help }) => `${message} ${help}`);
    if (!files) throw new NoAnswer(problems.join("\n"));
    replaceFiles(files);
    const { execute, workflow } = await openScript(script);
    return await use(async (prompt) => {
      const { outputs, error } = await execute(
        await workflow(),
        { prompt },
        { runsDir: folder, signal },
        { display },
      ).catch((refusal: unknown) => {
        throw new NoAnswer(messageOf(refusal));
      });
      if (!outputs) throw new NoAnswer(error?.message ?? "Stopped.");
      return outputs as Record<Field, string>;
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const askingWorkflow = (llm: Llm, step: string, fields: string[]) => `---
name: init
inputs: { prompt: string }
llm: ${JSON.stringify(llm)}
---

\`\`\`runeflow
step ${step} type=llm retry=2 timeout=10m {
  prompt: inputs.prompt
  schema: { ${fields.map((field) => `${field}: string`).join(", ")} }
}

output { ${fields.map((field) => `${field}: steps.${step}.${field}`).join(", ")} }
\`\`\`
`;
