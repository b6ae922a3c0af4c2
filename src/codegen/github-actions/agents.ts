import { PROVIDERS } from "../../builtins/providers.js";

interface AgentSetup {
  install: string;
  /** The variables that it signs in with, one of which has to be set. */
  keys(model?: string): string[];
}

/** The versions are those that `npm run test:real` drives. */
export const AGENT_SETUPS = new Map<string, AgentSetup>(
  Object.entries({
    claude: {
      install: "npm install --global @anthropic-ai/claude-code@2.1.358",
      keys: () => ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
    },
    codex: { install: "npm install --global @openai/codex@0.177.4", keys: () => ["CODEX_API_KEY"] },
    opencode: {
      install: "npm install --global opencode-ai@1.19.5",
      // Its models are named `provider/model`.
      keys: (model = "") => {
        const key = PROVIDERS.get(model.split("/")[0] ?? "")?.keyVariable;
        return key ? [key] : ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"];
      },
    },
    cursor: {
      install: 'curl -fsS https://cursor.com/install | bash\necho "$HOME/.local/bin" >> "$GITHUB_PATH"',
      keys: () => ["CURSOR_API_KEY"],
    },
  }),
);
