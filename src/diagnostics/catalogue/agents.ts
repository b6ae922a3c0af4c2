import { define, lines } from "../define.js";

export const AGENT_STEPS = {
  "setting-not-honoured": define<{ cli: string; what: string }>({
    severity: "warning",
    explanation:
      "The agent's CLI has no way to take this setting, so the step runs without it. docs/agents.md lists what each CLI takes.",
    describe: ({ cli, what }) => ({
      message: `${cli} cannot be given ${what}, so this has no effect.`,
      help: "Remove it, or use a CLI that takes it. `allowed_paths`, `timeout` and `budget` hold for every CLI.",
    }),
    example: {
      workflow: lines("step fix type=agent {", "  cli: claude", '  prompt: "Fix the tests."', "  max_turns: 20", "}"),
      fix: ["cli: codex", "cli: claude"],
    },
  }),
};
