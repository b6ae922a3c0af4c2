// Linear's GraphQL API, which has no versions. Variables and replies have the types of its schema.
import type { LinearGraphQLErrorRaw, LinearDocument as Schema } from "@linear/sdk";
import { argumentError } from "../errors.js";
import { didYouMean } from "../nearest.js";
import { field } from "../values.js";
import { cursorIf, readPages } from "./paging.js";
import type { Reply } from "./reply.js";
import { type Api, type Service, serviceTool } from "./service.js";
import { kindOfStatus, type Trouble } from "./trouble.js";

const LARGEST_PAGE = 250;
/** Linear keeps these three budgets, each with headers of its own. */
const BUDGETS = ["requests", "endpoint-requests", "complexity"];

const LINEAR: Service = {
  keyVariable: "LINEAR_API_KEY",
  urlVariable: "LINEAR_API_URL",
  url: "https://api.linear.app/graphql",
  // A personal key goes without `Bearer`, an OAuth token with it.
  headers: (token) => ({ authorization: token.startsWith("lin_oauth_") ? `Bearer ${token}` : token }),
  diagnose,
};

/** Errors come with status 200 or 400, the rate limit too, and perhaps beside part of the data. */
function diagnose({ status, headers, json }: Reply): Trouble | undefined {
  const errors: LinearGraphQLErrorRaw[] = field(json, "errors") ?? [];
  const results = Object.values(field(json, "data") ?? {});
  if (errors.length === 0) {
    const isDeclined = results.some((result) => field(result, "success") === false);
    return isDeclined ? { kind: "refused", message: "Linear did not make the change." } : undefined;
  }
  const message = errors.map((error) => error.extensions?.userPresentableMessage ?? error.message).join("\n");
  const labels = errors.flatMap(({ extensions }) => [extensions?.type, field(extensions, "code")]).join();
  if (results.some((result) => field(result, "success"))) return { kind: "broken", message };
  if (/ratelimited/i.test(labels)) {
    const spent = BUDGETS.filter((budget) => Number(headers[`x-ratelimit-${budget}-remaining`]) <= 0);
    const waitMs = Math.max(0, ...spent.map((budget) => Number(headers[`x-ratelimit-${budget}-reset`]) - Date.now()));
    return { kind: "busy", message, waitMs: waitMs || undefined };
  }
  if (/authentication|forbidden/i.test(labels)) return { kind: "denied", message };
  const isOurs =
    /input|user|graphql|feature|usage/i.test(labels) || errors.some(({ extensions }) => extensions?.userError);
  return { kind: isOurs ? "refused" : kindOfStatus(status), message };
}

async function ask<Data, Variables>(api: Api, query: string, variables: Variables): Promise<Data> {
  const asked = { body: { query, variables }, writes: query.startsWith("mutation") };
  return (await api.send<{ data: Data }>("POST", "", asked)).json.data;
}

/** Linear's filters, unlike its mutations, take names. These find the ID for one, or say that nothing has it. */
async function idOf<Filter>(api: Api, connection: string, type: string, filter: Filter, missing: string) {
  const query = `query($filter: ${type}) { ${connection}(filter: $filter, first: 1) { nodes { id } } }`;
  const data = await ask<Record<string, { nodes: Schema.Node[] }>, { filter: Filter }>(api, query, { filter });
  const [found] = field(data, connection).nodes as Schema.Node[];
  if (!found) throw argumentError(missing);
  return found.id;
}

const named = (name: string) => ({ name: { eqIgnoreCase: name } });
const withKey = (key: string) => ({ key: { eq: key.toUpperCase() } });
const withEmail = (email: string) => ({ email: { eqIgnoreCase: email } });

const teamId = (api: Api, key: string) =>
  idOf<Schema.TeamFilter>(api, "teams", "TeamFilter", withKey(key), `No team has the key ${key}.`);
const userId = (api: Api, email: string) =>
  idOf<Schema.UserFilter>(api, "users", "UserFilter", withEmail(email), `No user has the address ${email}.`);
const labelId = (api: Api, name: string) =>
  idOf<Schema.IssueLabelFilter>(api, "issueLabels", "IssueLabelFilter", named(name), `No label is named ${name}.`);

const STATES = `states(first: ${LARGEST_PAGE}) { nodes { id name } }`;

function stateId({ states }: Schema.Team, name: string): string {
  const found = states.nodes.find((state) => state.name.toLowerCase() === name.toLowerCase());
  if (found) return found.id;
  const names = states.nodes.map((state) => state.name);
  throw argumentError(`The team has no state ${name}.${didYouMean(name, names) || ` It has: ${names.join(", ")}.`}`);
}

function checkPriority(priority = 0): void {
  if (priority < 0 || priority > 4)
    throw argumentError(`\`priority\` is ${priority}, but goes from 1 (urgent) to 4 (low), or is 0 for none.`);
}

async function issues(api: Api, filter: Schema.IssueFilter, fields: string, limit?: number): Promise<Schema.Issue[]> {
  const query = `query($filter: IssueFilter, $first: Int, $after: String) {
    issues(filter: $filter, first: $first, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }
  }`;
  const readPage = async (after: string | undefined, wanted: number) => {
    const variables = { filter, first: Math.min(wanted, LARGEST_PAGE), after };
    const { nodes, pageInfo } = (await ask<Schema.Query, Schema.QueryIssuesArgs>(api, query, variables)).issues;
    return { items: nodes, next: cursorIf(pageInfo?.hasNextPage, pageInfo?.endCursor) };
  };
  return (await readPages(api.call, readPage, limit)).items;
}

interface Details {
  priority?: number;
  assignee_email?: string;
}

export const linearCreateIssue = /* @__PURE__ */ serviceTool(
  LINEAR,
  "linear.create_issue",
  "remote",
  async (given: Details & { team_key: string; title: string; description?: string }, api) => {
    const { team_key: team, title, description, priority, assignee_email: email } = given;
    checkPriority(priority);
    const input = {
      teamId: await teamId(api, team),
      title,
      description,
      priority,
      assigneeId: email ? await userId(api, email) : undefined,
    };
    const query =
      "mutation($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { id identifier url } } }";
    const { issueCreate } = await ask<Schema.Mutation, Schema.MutationIssueCreateArgs>(api, query, { input });
    if (!issueCreate.issue) throw new Error("it has no issue");
    const { id, identifier, url } = issueCreate.issue;
    return { id, identifier, url };
  },
);

export const linearUpdateIssue = /* @__PURE__ */ serviceTool(
  LINEAR,
  "linear.update_issue",
  "remote",
  async (given: Details & { issue_id: string; state?: string; title?: string }, api) => {
    const { issue_id: id, state, title, priority, assignee_email: email } = given;
    checkPriority(priority);
    const input: Schema.IssueUpdateInput = {
      title,
      priority,
      assigneeId: email ? await userId(api, email) : undefined,
    };
    if (state) {
      const query = `query($id: String!) { issue(id: $id) { team { ${STATES} } } }`;
      input.stateId = stateId((await ask<Schema.Query, Schema.QueryIssueArgs>(api, query, { id })).issue.team, state);
    }
    const query =
      "mutation($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success issue { id } } }";
    const { issueUpdate } = await ask<Schema.Mutation, Schema.MutationIssueUpdateArgs>(api, query, { id, input });
    return { id: issueUpdate.issue?.id ?? id, updated: issueUpdate.success };
  },
);

export const linearListTeamIssues = /* @__PURE__ */ serviceTool(
  LINEAR,
  "linear.list_team_issues",
  "none",
  async (given: { team_key: string; state?: string; assignee_email?: string; limit?: number }, api) => {
    const { team_key: team, state, assignee_email: email, limit } = given;
    const filter = {
      team: withKey(team),
      state: state ? named(state) : undefined,
      assignee: email ? withEmail(email) : undefined,
    };
    const found = await issues(
      api,
      filter,
      "id identifier title url priority state { name } assignee { email }",
      limit,
    );
    // A misspelt name matches nothing too.
    if (found.length === 0) {
      const id = await teamId(api, team);
      const query = `query($id: String!) { team(id: $id) { ${STATES} } }`;
      if (state) stateId((await ask<Schema.Query, Schema.QueryTeamArgs>(api, query, { id })).team, state);
      if (email) await userId(api, email);
    }
    return {
      issues: found.map(({ id, identifier, title, state, url, assignee, priority }) => ({
        id,
        identifier,
        title,
        state: state.name,
        url,
        assignee_email: assignee?.email,
        priority,
      })),
    };
  },
);

export const linearCountTeamBacklogIssues = /* @__PURE__ */ serviceTool(
  LINEAR,
  "linear.count_team_backlog_issues",
  "none",
  async ({ team_key: team, label }: { team_key: string; label?: string }, api) => {
    const labels = label ? { some: named(label) } : undefined;
    const { length: count } = await issues(
      api,
      { team: withKey(team), state: { type: { eq: "backlog" } }, labels },
      "id",
    );
    if (count === 0) {
      await teamId(api, team);
      if (label) await labelId(api, label);
    }
    return { count };
  },
);
