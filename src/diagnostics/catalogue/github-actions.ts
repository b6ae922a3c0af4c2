import { commandStep, define } from "../define.js";

interface Details {
  message: string;
  help: string;
}

export const GITHUB_ACTIONS = {
  "not-on-actions": define<Details>({
    severity: "error",
    onlyInBuild: true,
    target: "github-actions",
    explanation:
      "With `--target github-actions`, the workflow has something that a job cannot provide: too many inputs, a required input under `--schedule`, a secret whose name GitHub refuses, or a program or folder outside the repository.",
    describe: (details) => details,
    example: {
      frontmatter: "secrets: [DEPLOY_KEY]",
      workflow: commandStep("deploy", "./deploy"),
      fix: ["GITHUB_DEPLOY_KEY", "DEPLOY_KEY"],
    },
  }),
  "differs-on-actions": define<Details>({
    severity: "warning",
    onlyInBuild: true,
    target: "github-actions",
    explanation:
      "With `--target github-actions`, each job of a run has a fresh checkout. That takes the place of a worktree.",
    describe: (details) => details,
    example: {
      frontmatter: "description: Works in the checkout.",
      workflow: commandStep("test", "npm test"),
      fix: ["worktree: true", "description: Works in the checkout."],
    },
  }),
};
