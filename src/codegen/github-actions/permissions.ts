// The least that the job's token needs, as GitHub's REST reference gives it for each endpoint.
import { didYouMean } from "../../../runtime-lib/nearest.js";
import type { Uses } from "./needs.js";

const SCOPES = [
  ...["actions", "artifact-metadata", "attestations", "checks", "contents", "deployments", "discussions", "id-token"],
  ...["issues", "models", "packages", "pages", "pull-requests", "security-events", "statuses"],
];

const BY_TOOL = new Map(
  Object.entries({
    "git.push_current_branch": ["contents=write"],
    "github.get_pr": ["pull-requests=read"],
    "github.count_open_prs": ["pull-requests=read"],
    "github.list_stale_prs": ["pull-requests=read"],
    "github.create_pr": ["pull-requests=write"],
    "github.merge_pr": ["contents=write"],
    "github.create_issue": ["issues=write"],
    // The number may be an issue's or a pull request's.
    "github.add_label": ["issues=write", "pull-requests=write"],
  }),
);

const BY_COMMAND: [RegExp, string][] = [
  [/\bgit +push\b|\bgh +pr +merge\b|\bgh +release +(create|edit|upload|delete)\b/, "contents=write"],
  [/\bgh +pr\b/, "pull-requests=read"],
  [/\bgh +pr +(create|edit|comment|review|ready|merge|close|reopen)\b/, "pull-requests=write"],
  [/\bgh +issue\b/, "issues=read"],
  [/\bgh +issue +(create|edit|comment|close|reopen)\b/, "issues=write"],
  [/\bgh +(run|workflow)\b/, "actions=read"],
];

/** Each of `chosen` is `scope=level`, and has the last word. */
export function permissionsFor({ tools, commands }: Uses, chosen: string[]): Record<string, string> {
  const needed = [
    "contents=read",
    ...tools.flatMap((tool) => BY_TOOL.get(tool) ?? []),
    ...BY_COMMAND.flatMap(([pattern, grant]) => (commands.some((command) => pattern.test(command)) ? grant : [])),
  ];
  // Sorted, `write` comes after `read`.
  return Object.fromEntries([...needed.sort(), ...chosen].map((grant) => grant.split("=")));
}

export function refusePermission(grant: string): string | undefined {
  const [, scope = ""] = /^(.+)=(?:read|write|none)$/.exec(grant) ?? [];
  if (!scope) return `--permission takes SCOPE=read, SCOPE=write or SCOPE=none, but got ${grant}.`;
  if (!SCOPES.includes(scope))
    return `GitHub has no permission ${scope}.${didYouMean(scope, SCOPES) || ` It has: ${SCOPES.join(", ")}.`}`;
  return ["id-token=read", "models=write"].includes(grant) ? `GitHub does not grant ${grant}.` : undefined;
}
