import { commandStep, define } from "../define.js";

interface Details {
  message: string;
  help: string;
}

export const TEMPORAL = {
  "not-on-temporal": define<Details>({
    severity: "error",
    onlyInBuild: true,
    target: "temporal",
    explanation:
      "With `--target temporal`, expressions are worked out in Temporal's sandbox, which has no files and no secrets. It cannot run a TypeScript flow or a runtime module, look into a secret, or call `file()` for anything but a step's own arguments.",
    describe: (details) => details,
    example: {
      frontmatter: "secrets: [DEPLOY_KEY]\ninputs: { stage: string }",
      workflow: commandStep("deploy", "./deploy", 'skip_if: inputs.stage matches "^test"'),
      fix: ["secrets.DEPLOY_KEY", "inputs.stage"],
    },
  }),
  "differs-on-temporal": define<Details>({
    severity: "warning",
    onlyInBuild: true,
    target: "temporal",
    explanation:
      "With `--target temporal`, the files that show a run's state, such as `state.json` among its artifacts, are written when the run ends or waits. A script writes them after each step.",
    describe: (details) => details,
    example: {
      frontmatter: "description: Builds it.",
      workflow: commandStep("build", "make"),
      fix: ["artifacts: out", "description: Builds it."],
    },
  }),
};
