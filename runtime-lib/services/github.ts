// GitHub's REST API. Requests and replies have the types of its OpenAPI description.
import type { components, operations } from "@octokit/openapi-types";
import { argumentError } from "../errors.js";
import { UNITS_MS } from "../time.js";
import { field, text } from "../values.js";
import { checkLimit, readPages } from "./paging.js";
import { nextLink, type Reply } from "./reply.js";
import { type Api, type Service, segment, serviceTool } from "./service.js";
import { kindOfStatus, type Trouble } from "./trouble.js";

type Schemas = components["schemas"];
type BodyOf<Id extends keyof operations> = operations[Id] extends { requestBody?: { content: infer Content } }
  ? Content[keyof Content]
  : never;

const API_VERSION = "2022-11-28";
const LARGEST_PAGE = 100;
/** What GitHub asks for after a secondary rate limit that names no time. */
const SECONDARY_LIMIT_MS = 60_000;
const MERGE_METHODS = ["merge", "squash", "rebase"] as const;

const GITHUB: Service = {
  keyVariable: "GITHUB_TOKEN",
  urlVariable: "GITHUB_API_URL",
  url: "https://api.github.com",
  headers: (token) => ({
    authorization: `Bearer ${token}`,
    accept: "application/vnd.github+json",
    "x-github-api-version": API_VERSION,
  }),
  diagnose,
};

function diagnose({ status, headers, json }: Reply): Trouble | undefined {
  if (status < 300 || !field(json, "message")) return undefined;
  const details = [field(json, "errors") ?? []].flat().map((detail) => text(field(detail, "message") ?? detail));
  const message = [field(json, "message"), ...details].join(": ");
  // Both kinds of rate limit come as 403 or 429.
  if (status === 403 || status === 429) {
    const resetMs = Number(headers["x-ratelimit-reset"]) * 1000 - Date.now();
    if (headers["x-ratelimit-remaining"] === "0" && !Number.isNaN(resetMs))
      return { kind: "busy", message, waitMs: Math.max(resetMs, 1000) };
    if (status === 429 || headers["retry-after"] || /rate limit/i.test(message))
      return { kind: "busy", message, waitMs: SECONDARY_LIMIT_MS };
  }
  const hidden = status === 404 ? "\nGitHub also says this of a private repository that the token cannot see." : "";
  return { kind: status === 403 ? "denied" : kindOfStatus(status), message: message + hidden };
}

interface Repository {
  owner: string;
  repo: string;
}
type Numbered = Repository & { number: number };

const pathOf = ({ owner, repo }: Repository) => `/repos/${segment("owner", owner)}/${segment("repo", repo)}`;
const pathIn = (kind: "pulls" | "issues", input: Numbered) =>
  `${pathOf(input)}/${kind}/${segment("number", input.number)}`;
const summaryOf = (made: { number: number; html_url: string; state: string }) => ({
  number: made.number,
  url: made.html_url,
  state: made.state,
});
/** GitHub shows a deleted account as `ghost`. */
const loginOf = (user: { login: string } | null) => user?.login ?? "ghost";

/** Every item of a list, reduced to what `keep` takes from it. */
async function list<Item, Kept>(api: Api, path: string, query: object, keep: (item: Item) => Kept): Promise<Kept[]> {
  const { items } = await readPages<Kept>(api.call, async (link) => {
    const reply = await (link
      ? api.send<Item[]>("GET", new URL(link))
      : api.send<Item[]>("GET", path, { query: { ...query, per_page: LARGEST_PAGE } }));
    return { items: reply.json.map(keep), next: nextLink(reply) };
  });
  return items;
}

/** Read in the order of their creation, in which an update moves none of them from one page to another. */
async function openPulls(api: Api, repository: Repository, base?: string) {
  const query: operations["pulls/list"]["parameters"]["query"] = {
    state: "open",
    sort: "created",
    direction: "asc",
    base,
  };
  const pulls = await list(api, `${pathOf(repository)}/pulls`, query, (pull: Schemas["pull-request-simple"]) => ({
    number: pull.number,
    title: pull.title,
    url: pull.html_url,
    author: loginOf(pull.user),
    updated_at: pull.updated_at,
  }));
  // One that is reopened meanwhile pushes another on to the next page, where it is seen again.
  return [...new Map(pulls.map((pull) => [pull.number ?? pull, pull])).values()];
}

export const githubGetPr = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.get_pr",
  "none",
  async (input: Numbered, api) => {
    const { json: pull } = await api.send<Schemas["pull-request"]>("GET", pathIn("pulls", input));
    return {
      ...summaryOf(pull),
      title: pull.title,
      body: pull.body ?? undefined,
      author: loginOf(pull.user),
      base: pull.base.ref,
      head: pull.head.ref,
      merged: pull.merged,
      draft: pull.draft,
    };
  },
);

export const githubCreatePr = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.create_pr",
  "remote",
  async (input: Repository & { title: string; head: string; base: string; body?: string; draft?: boolean }, api) => {
    const { title, head, base, draft } = input;
    const body: BodyOf<"pulls/create"> = { title, head, base, body: input.body, draft };
    return summaryOf((await api.send<Schemas["pull-request"]>("POST", `${pathOf(input)}/pulls`, { body })).json);
  },
);

export const githubMergePr = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.merge_pr",
  "remote",
  async (input: Numbered & { merge_method?: string; commit_message?: string }, api) => {
    const method = MERGE_METHODS.find((known) => known === (input.merge_method ?? "merge"));
    if (!method) throw argumentError(`\`merge_method\` must be merge, squash or rebase, not ${input.merge_method}.`);
    const body: BodyOf<"pulls/merge"> = { merge_method: method, commit_message: input.commit_message };
    const path = `${pathIn("pulls", input)}/merge`;
    const { merged, message, sha } = (await api.send<Schemas["pull-request-merge-result"]>("PUT", path, { body })).json;
    return { merged, message, sha };
  },
);

export const githubAddLabel = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.add_label",
  "remote",
  async (input: Numbered & { labels: string[] }, api) => {
    const path = `${pathIn("issues", input)}/labels`;
    const nameOf = (label: Schemas["label"]) => label.name;
    // GitHub does not take an empty list as "add nothing".
    if (input.labels.length === 0) return { labels: await list(api, path, {}, nameOf) };
    const body: BodyOf<"issues/add-labels"> = { labels: input.labels };
    return { labels: (await api.send<Schemas["label"][]>("POST", path, { body })).json.map(nameOf) };
  },
);

export const githubCreateIssue = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.create_issue",
  "remote",
  async (input: Repository & { title: string; body?: string; labels?: string[]; assignees?: string[] }, api) => {
    const { title, labels, assignees } = input;
    const body: BodyOf<"issues/create"> = { title, body: input.body, labels, assignees };
    const { json: issue } = await api.send<Schemas["issue"]>("POST", `${pathOf(input)}/issues`, { body });
    // GitHub drops them without a word.
    if ((labels?.length && issue.labels?.length === 0) || (assignees?.length && issue.assignees?.length === 0))
      api.call.context.notice?.("made the issue without its labels or assignees, which need push access.");
    return summaryOf(issue);
  },
);

export const githubCountOpenPrs = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.count_open_prs",
  "none",
  async (input: Repository & { base?: string }, api) => ({ count: (await openPulls(api, input, input.base)).length }),
);

export const githubListStalePrs = /* @__PURE__ */ serviceTool(
  GITHUB,
  "github.list_stale_prs",
  "none",
  async (input: Repository & { days_since_update: number; limit?: number }, api) => {
    checkLimit(input.limit);
    const now = Date.now();
    const stale = (await openPulls(api, input))
      .map((pull) => ({ pull, days: Math.max(0, now - Date.parse(pull.updated_at)) / Number(UNITS_MS.d) }))
      .filter(({ days }) => days >= input.days_since_update)
      .sort((a, b) => b.days - a.days)
      .slice(0, input.limit);
    return { pull_requests: stale.map(({ pull, days }) => ({ ...pull, days_since_update: Math.floor(days) })) };
  },
);
