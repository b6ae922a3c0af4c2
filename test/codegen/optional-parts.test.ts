// Each workflow here is the smallest that has a use for some part of the engine.
import { expect, test } from "vitest";
import { compile } from "../support/compile.js";
import { OPENAI } from "../support/model-server.js";
import { Project, skill } from "../support/project.js";
import { gate, log } from "../support/runs.js";

/** A text that is in the part, and nowhere else in a script. */
const MARKS = {
  "budget-use": '"input tokens"',
  checks: "checksOf",
  "done-if": "could not tell",
  "gate-answers": "is already answered",
  hooks: 'recall("before")',
  prices: "Choose a model or agent CLI",
  "run-group": "timeSpent",
  "step-files": "/steps/",
  unrepeatable: "has already run, with",
  "stored-settings": "credentials.json",
  "gen-ai": "gen_ai.usage",
};
type Part = keyof typeof MARKS;

const ASK = 'step ask type=llm {\n  prompt: "Rate it."\n  schema: { rating: number }\n}\n';
const AGENT = 'step fix type=agent { prompt: "Fix it." }\n';
const MODEL: Part[] = ["gen-ai"];

const CASES: [name: string, frontmatter: string, workflow: string, parts: Part[]][] = [
  ["a command", "", log("a"), []],
  ["a time budget", "budget: { max_time: 1m }", log("a"), ["budget-use"]],
  ["a model", OPENAI, ASK, [...MODEL, "stored-settings"]],
  ["a model of no known price", "llm: { provider: openai, model: x }", ASK, [...MODEL, "stored-settings", "prices"]],
  ["a model behind a CLI", "llm: { provider: claude-cli }", ASK, MODEL],
  ["an agent", "", AGENT, MODEL],
  ["a check", "", log("a", "", "verify: [{ command: 'true' }]"), ["checks"]],
  ["a done_if", "", log("a", "", "done_if: test -e log"), ["done-if"]],
  ["a hook", "", log("a", "", "after: touch done"), ["hooks"]],
  ["cache=false", "", log("a", "cache=false"), ["unrepeatable"]],
  ["a question", "", gate("ok"), ["gate-answers"]],
  ["a fan-out", "", log("a", "", "each: [1, 2]"), ["run-group"]],
  ["a loop", "", `loop twice {\n  steps: [a]\n  max: 2\n  on_max: continue\n}\n${log("a")}`, ["run-group"]],
  ["steps side by side", "", `parallel both { steps: [a, b] }\n${log("a")}${log("b")}`, ["run-group"]],
  ["another workflow", "", "step a type=call { workflow: ./other.md }\n", ["run-group"]],
  ["file()", "", log("a", "", `stdin: '{{ file("notes.txt") }}'`), ["step-files"]],
  ["result_path", "", `${log("a")}output { path: steps.a.result_path }`, ["step-files"]],
  ["a secret", "secrets: [PIN]", log("a"), ["stored-settings"]],
  ["a variable", "env: { COLOUR: red }", log("a"), ["stored-settings"]],
];

test.each(CASES)("the script for %s holds the parts that it needs, and no others", async (_, head, body, parts) => {
  const project = new Project({ "skill.md": skill(head, body), "other.md": skill("", log("b")) });
  await compile(project);
  const script = project.read("skill.mjs");
  const held = Object.entries(MARKS).flatMap(([part, mark]) => (script.includes(mark) ? part : []));
  expect(held.sort()).toEqual(parts.toSorted());
});
