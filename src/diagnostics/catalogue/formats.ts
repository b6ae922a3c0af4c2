// For the YAML and JSON formats. Their frontends word these, since the rules are each format's own.
import { define, lines } from "../define.js";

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
