// The workflows that `wfc init` starts from. Each is written once, in Markdown; the writers make the other formats.
import { readText } from "../../runtime-lib/read-text.js";
import { inPackage } from "../package-root.js";
import { CHECKS } from "./commands.js";
import type { Repository } from "./repository.js";

export type Need = "git" | "branch" | "unreleased" | "tests" | "checks" | "model" | "agent";

export interface Template {
  id: string;
  /** Without these it would not run. */
  needs: Need[];
  /** The words of a hint that speak for it. */
  topic: RegExp;
  /** When it is the one to take, without a hint. By default, whenever it would run. */
  suits?(repository: Repository): boolean;
  text(repository: Repository): string;
}

const shipped = (folder: string, id: string) => ({
  id,
  text: () => readText(inPackage(folder, `${id}.md`)).replaceAll("\r\n", "\n"),
});

/** Only then can what an agent has changed be undone. */
const hasHistory = ({ history }: Repository) => history !== undefined;

/** Without a hint, the first that suits is taken. So those that let an agent edit files come late. */
export const TEMPLATES: Template[] = [
  {
    ...shipped("examples", "draft-pr"),
    needs: ["model", "git", "branch"],
    topic: /\b(prs?|pull|merge|request)\b/gi,
  },
  {
    ...shipped("examples", "release-notes"),
    needs: ["model", "git", "unreleased"],
    topic: /\b(releas\w*|notes|versions?|announce\w*)\b/gi,
    suits: ({ history }) => history?.hasTags === true,
  },
  {
    ...shipped("templates", "explain-failure"),
    needs: ["model", "tests"],
    topic: /\b(explain\w*|why|fail\w*|ci|logs?|diagnos\w*)\b/gi,
    suits: ({ hasCi }) => hasCi,
  },
  {
    ...shipped("examples", "review-diff"),
    needs: ["model", "git"],
    topic: /\b(review\w*|diffs?|branch)\b/gi,
  },
  { id: "checks", text: checks, needs: ["checks"], topic: /\b(checks?|lint\w*|tests?|ci|typecheck\w*)\b/gi },
  {
    ...shipped("examples", "changelog"),
    needs: ["git"],
    topic: /\b(change ?logs?|commits?|history|releas\w*|notes)\b/gi,
  },
  {
    ...shipped("templates", "review-code"),
    needs: ["agent"],
    suits: hasHistory,
    topic: /\b(review\w*|audit\w*|security|agents?)\b/gi,
  },
  {
    ...shipped("templates", "fix-tests"),
    needs: ["agent", "tests"],
    suits: hasHistory,
    topic: /\b(fix\w*|repair\w*|bugs?|tests?|fail\w*)\b/gi,
  },
  {
    ...shipped("templates", "update-docs"),
    needs: ["agent"],
    suits: hasHistory,
    topic: /\b(docs?|document\w*|readme)\b/gi,
  },
  { ...shipped("templates", "overview"), needs: [], topic: /\b(overview|hello|minimal|blank|empty)\b/gi },
];

function checks({ commands }: Repository): string {
  const found = CHECKS.filter((id) => commands[id]);
  const ids = found.length > 0 ? found : (["test"] as const);
  const steps = ids.map((id) => `step ${id} type=cli timeout=15m {\n  command: ${commands[id] ?? "npm test"}\n}`);
  return `---
name: checks
description: Run the project's own checks, and stop at the first that fails. Needs no API key.
---

# Checks

After a failure, \`wfc resume\` starts again at the check that failed.

\`\`\`runeflow
${steps.join("\n\n")}

output {
${ids.map((id) => `  ${id}: steps.${id}.status`).join("\n")}
}
\`\`\`
`;
}
