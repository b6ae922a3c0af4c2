// For the YAML, JSON and TypeScript formats. Their frontends word these, since the rules are each format's own.
import { define, type Example, lines } from "../define.js";

interface Wording {
  message: string;
  help: string;
}

const spec = (...more: string[]) =>
  lines("version: '0.1.0'", "steps:", "  - id: greet", "    type: deterministic", "    command: echo hello", ...more);
const graph = (...defaults: string[]) =>
  lines(
    "name: demo",
    'version: "1"',
    "defaults:",
    ...defaults,
    "nodes:",
    "  write:",
    "    type: agent",
    "    label: Write",
    "    prompt: Write it.",
  );

export const DATA_FORMATS = {
  "format-rule": define<Wording>({
    severity: "error",
    explanation: "The file breaks a rule of its own format, one that no single key breaks by itself.",
    describe: (wording) => wording,
    example: {
      file: "workflow.yaml",
      workflow: `${graph("  worktree_disabled: true")}\n    inputs: []`,
      fix: ["prompt: Write {{input.plan}}.", "prompt: Write it."],
    },
  }),
  "format-advice": define<Wording>({
    severity: "warning",
    explanation: "The file is valid, but part of it has no effect, or not the one that it seems to have.",
    describe: (wording) => wording,
    example: { file: "hello.flow.yaml", workflow: spec(), fix: ["echo {{prev}}", "echo hello"] },
  }),
  "obsolete-format": define<Wording>({
    severity: "error",
    explanation: "The file is written for an older version of its format, whose meaning the current one does not have.",
    describe: (wording) => wording,
    example: {
      file: "workflow.yaml",
      workflow: graph("  worktree_disabled: true"),
      fix: ["pre_run: reset.sh\nnodes:", "nodes:"],
    },
  }),
  "needs-hosted-service": define<{ feature: string; needs: string }>({
    severity: "error",
    explanation: "The feature needs a hosted service or a companion process, which a standalone script does not have.",
    describe: ({ feature, needs }) => ({
      message: `${feature} needs ${needs}, which a standalone script does not have.`,
      help: "Remove it, or run this file on the service that it was written for.",
    }),
    example: { file: "hello.flow.yaml", workflow: spec(), fix: ["workspace: 'repo: readonly'\nsteps:", "steps:"] },
  }),
};

const flowCode = (fix: Example["fix"]): Example => ({
  file: "hello.flow.ts",
  workflow: lines(
    'import { flow } from "@relayflows/surface";',
    "",
    'export default flow("hello", async (f) => {',
    '  const said: string = await f.run("echo hello", { timeout: "1m" });',
    '  f.done("success", { detail: String(said) });',
    "});",
  ),
  fix,
});
const WRONG_TYPE = flowCode(["said: number", "said: string"]);

export const CODE_FORMATS = {
  "code-rule": define<Wording>({
    severity: "error",
    explanation: "A TypeScript flow uses the flow API in a way that cannot run.",
    describe: (wording) => wording,
    example: flowCode(['"16m"', '"1m"']),
  }),
  "code-mistake": define<Wording>({
    severity: "error",
    explanation: "A TypeScript flow has a type error, or a call that fails if the run reaches it.",
    describe: (wording) => wording,
    example: WRONG_TYPE,
  }),
  "built-with-mistake": define<Wording>({
    severity: "warning",
    explanation: "`wfc build` writes the script of a TypeScript flow in spite of a `code-mistake`, and warns of it.",
    describe: (wording) => wording,
    example: WRONG_TYPE,
    onlyInBuild: true,
  }),
};
