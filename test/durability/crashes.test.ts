// `WFC_SEED=7 WFC_WORKFLOWS=500 npx vitest run crashes` searches further than the committed size.
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildFile } from "../../src/pipeline/compile.js";
import { Project } from "../support/project.js";
import { type Run, Simulation } from "./crashes/simulation.js";
import { type Body, bodies, filesOf, lateFailure } from "./crashes/workflows.js";

const seed = Number(process.env.WFC_SEED ?? 1);
const numRuns = Number(process.env.WFC_WORKFLOWS ?? 15);
/** The time that a workflow takes grows with the square of its journal's length. */
const MOST_LINES = 120;

async function load(project: Project, body: Body, folder: string): Promise<Run> {
  for (const [name, text] of Object.entries(filesOf(body))) project.write(`${folder}/${name}`, text);
  const script = project.at(`${folder}/skill.mjs`);
  const { files, diagnostics } = await buildFile(project.at(`${folder}/skill.md`), script);
  if (!files)
    throw new Error(
      `${filesOf(body)["skill.md"]}\n${diagnostics
        .list()
        .map(({ message }) => message)
        .join("\n")}`,
    );
  project.write(script, files[0].text);
  return createRequire(import.meta.url)(script).run;
}

/** Resuming a run that has failed repeats the failed steps and the clean-up, by design, and nothing else. */
function comparable({ effects, repeatedFailures }: Simulation, hasFailed: boolean): string[] {
  const contents = effects.map(({ content }) => content).sort();
  for (const content of repeatedFailures) contents.splice(contents.indexOf(content), 1);
  const mayRepeat = (content: string) => hasFailed && /^(broken|cleanup)/.test(content);
  return contents.filter((content, index) => !mayRepeat(content) || content !== contents[index - 1]);
}

test("a crash before, in or after any line of the journal changes neither outputs nor effects", {
  timeout: 0,
}, async () => {
  const project = new Project();
  let [workflows, crashes, effects] = [0, 0, 0];
  const property = fc.asyncProperty(bodies, async (body) => {
    const run = await load(project, body, String(++workflows));
    const undisturbed = new Simulation(run, project.at("runs"));
    const { status, outputs } = await undisturbed.toEnd();
    fc.pre(undisturbed.lines <= MOST_LINES);
    effects += undisturbed.effects.length;
    const hasFailed = status !== "success";
    const expected = { status, outputs, effects: comparable(undisturbed, hasFailed) };

    for (let line = 1; line <= undisturbed.lines; line++) {
      for (const when of ["before", "torn", "after"] as const) {
        const crashed = new Simulation(run, project.at("runs"), { line, when });
        const result = await crashed.toEnd();
        const actual = { status: result.status, outputs: result.outputs, effects: comparable(crashed, hasFailed) };
        expect(actual, `crash ${when} line ${line} of\n${Object.values(filesOf(body)).join("")}`).toEqual(expected);
        crashes++;
      }
    }
  });
  await fc.assert(property, { seed, numRuns, examples: [[lateFailure]], includeErrorInReport: true });
  expect(effects, "the simulation sees the effects").toBeGreaterThan(numRuns);
  if (process.env.WFC_WORKFLOWS) console.log(`${numRuns} workflows, ${crashes} crashes`);
});
