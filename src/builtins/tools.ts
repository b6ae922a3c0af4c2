import {
  ANY,
  arrayOf,
  BOOLEAN,
  INTEGER,
  NUMBER,
  OBJECT,
  type ObjectType,
  objectOf,
  oneOf,
  STRING,
  type Type,
} from "../ir/types.js";
import type { StepOf } from "../ir/workflow.js";

export interface ToolSpec {
  /** Absent if the tool takes anything. */
  input?: ObjectType;
  /** Absent if the tool gives back its input. */
  output?: ObjectType;
  /** Its name in `wfc/runtime`. */
  runtime?: string;
  /** The program that it runs. */
  program?: string;
  /** The argument that is a URL. */
  urlField?: string;
  /** It calls a remote service, and signs in with this variable, if with any. */
  service?: { name: string; keyVariable?: string };
}

type Fields = Record<string, Type>;

const spec = (input: Fields, output: Fields, more?: Partial<ToolSpec>): ToolSpec => ({
  input: objectOf(input),
  output: objectOf(output),
  ...more,
});
const git = (runtime: string, input: Fields, output: Fields) => spec(input, output, { runtime, program: "git" });
const toolOf = (service: ToolSpec["service"]) => (runtime: string, input: Fields, output: Fields) =>
  spec(input, output, { runtime, service });
const github = toolOf({ name: "github", keyVariable: "GITHUB_TOKEN" });
const linear = toolOf({ name: "linear", keyVariable: "LINEAR_API_KEY" });
const slack = toolOf({ name: "slack", keyVariable: "SLACK_BOT_TOKEN" });
const notion = toolOf({ name: "notion", keyVariable: "NOTION_TOKEN" });
const list = (fields: Fields) => arrayOf(objectOf(fields));

const STRINGS = arrayOf(STRING);
const REPOSITORY = { owner: STRING, repo: STRING };
const NUMBERED = { ...REPOSITORY, number: INTEGER };
const CREATED = { number: INTEGER, url: STRING, state: STRING };

export const TOOLS = new Map<string, ToolSpec>(
  Object.entries({
    "git.current_branch": git("gitCurrentBranch", {}, { branch: STRING }),
    "git.diff_summary": git("gitDiffSummary", { base: STRING }, { base: STRING, summary: STRING, files: STRINGS }),
    "git.log": git(
      "gitLog",
      { "base?": STRING, "limit?": INTEGER },
      {
        base: STRING,
        count: INTEGER,
        commits: list({ hash: STRING, subject: STRING, body: STRING, author: STRING, date: STRING }),
      },
    ),
    "git.tag_list": git("gitTagList", { "pattern?": STRING }, { tags: STRINGS, "latest?": STRING }),
    "git.push_current_branch": git("gitPushCurrentBranch", {}, { branch: STRING, remote: STRING }),
    "git.commit_step": git(
      "gitCommitStep",
      { step: STRING, message: STRING, "also?": STRINGS },
      { committed: BOOLEAN, left_out: STRINGS },
    ),
    "file.merge": spec(
      { into: STRING, from: { kind: "object", fields: new Map(), rest: STRING } },
      { path: STRING },
      { runtime: "fileMerge" },
    ),
    "file.field": spec({ path: STRING, field: STRING }, { value: STRING }, { runtime: "fileField" }),
    "file.exists": spec({ path: STRING }, { exists: BOOLEAN }, { runtime: "fileExists" }),
    "file.read": spec(
      { path: STRING, "encoding?": STRING },
      { content: STRING, path: STRING },
      { runtime: "fileRead" },
    ),
    "file.write": spec(
      { path: STRING, content: STRING, "append?": BOOLEAN },
      { path: STRING, written: BOOLEAN },
      { runtime: "fileWrite" },
    ),
    "util.complete": { runtime: "utilComplete" },
    "util.fail": spec({ message: STRING }, { message: STRING }, { runtime: "utilFail" }),
    "http.request": spec(
      {
        url: STRING,
        "method?": STRING,
        "headers?": OBJECT,
        "query?": OBJECT,
        "json?": ANY,
        "body?": STRING,
        "paginate?": oneOf(["link"]),
      },
      { status: INTEGER, headers: OBJECT, body: ANY },
      { runtime: "httpRequest", service: { name: "http" }, urlField: "url" },
    ),
    "github.get_pr": github("githubGetPr", NUMBERED, {
      ...CREATED,
      title: STRING,
      "body?": STRING,
      author: STRING,
      base: STRING,
      head: STRING,
      "merged?": BOOLEAN,
      "draft?": BOOLEAN,
    }),
    "github.create_pr": github(
      "githubCreatePr",
      { ...REPOSITORY, title: STRING, head: STRING, base: STRING, "body?": STRING, "draft?": BOOLEAN },
      CREATED,
    ),
    "github.merge_pr": github(
      "githubMergePr",
      { ...NUMBERED, "merge_method?": STRING, "commit_message?": STRING },
      { merged: BOOLEAN, message: STRING, "sha?": STRING },
    ),
    "github.add_label": github("githubAddLabel", { ...NUMBERED, labels: STRINGS }, { labels: STRINGS }),
    "github.create_issue": github(
      "githubCreateIssue",
      { ...REPOSITORY, title: STRING, "body?": STRING, "labels?": STRINGS, "assignees?": STRINGS },
      CREATED,
    ),
    "github.count_open_prs": github("githubCountOpenPrs", { ...REPOSITORY, "base?": STRING }, { count: INTEGER }),
    "github.list_stale_prs": github(
      "githubListStalePrs",
      { ...REPOSITORY, days_since_update: NUMBER, "limit?": INTEGER },
      {
        pull_requests: list({
          number: INTEGER,
          title: STRING,
          url: STRING,
          author: STRING,
          updated_at: STRING,
          days_since_update: NUMBER,
        }),
      },
    ),
    "linear.create_issue": linear(
      "linearCreateIssue",
      { team_key: STRING, title: STRING, "description?": STRING, "priority?": INTEGER, "assignee_email?": STRING },
      { id: STRING, identifier: STRING, url: STRING },
    ),
    "linear.update_issue": linear(
      "linearUpdateIssue",
      { issue_id: STRING, "state?": STRING, "priority?": INTEGER, "assignee_email?": STRING, "title?": STRING },
      { id: STRING, updated: BOOLEAN },
    ),
    "linear.list_team_issues": linear(
      "linearListTeamIssues",
      { team_key: STRING, "state?": STRING, "assignee_email?": STRING, "limit?": INTEGER },
      {
        issues: list({
          id: STRING,
          identifier: STRING,
          title: STRING,
          state: STRING,
          url: STRING,
          "assignee_email?": STRING,
          "priority?": INTEGER,
        }),
      },
    ),
    "linear.count_team_backlog_issues": linear(
      "linearCountTeamBacklogIssues",
      { team_key: STRING, "label?": STRING },
      { count: INTEGER },
    ),
    "slack.post_message": slack(
      "slackPostMessage",
      { channel: STRING, text: STRING, "blocks?": arrayOf(ANY) },
      { ok: BOOLEAN, ts: STRING, channel: STRING },
    ),
    "slack.get_channel_history": slack(
      "slackGetChannelHistory",
      { channel: STRING, "limit?": INTEGER },
      { messages: list({ ts: STRING, text: STRING, "user?": STRING }) },
    ),
    "notion.create_page": notion(
      "notionCreatePage",
      { parent_id: STRING, parent_type: oneOf(["page", "database"]), title: STRING, "content?": STRING },
      { id: STRING, url: STRING },
    ),
    "notion.query_database": notion(
      "notionQueryDatabase",
      { database_id: STRING, "filter?": OBJECT, "limit?": INTEGER },
      { results: arrayOf(OBJECT), has_more: BOOLEAN },
    ),
  }),
);

/** What a step's tool takes and gives, if anything says so. */
export function signatureOf({ text, binding }: StepOf<"tool">["tool"]): { input?: Type; output?: Type } | undefined {
  const builtIn = TOOLS.get(text);
  if (!binding) return builtIn;
  const { input, output } = binding;
  if (builtIn && !input && !output) return builtIn;
  return { input: input?.type ?? builtIn?.input ?? ANY, output: output?.type ?? builtIn?.output ?? ANY };
}
