import { graphql } from "graphql";
import { expect, test } from "vitest";
import { linearSchema } from "./linear-schema.js";
import { calling, inTurn, type Respond, TOKEN } from "./stand-in.js";

const schema = linearSchema();
const TEAM = { id: "team-1", states: { nodes: [{ id: "state-1", name: "In Progress" }] } };
const issue = (n: number) => ({
  id: `id-${n}`,
  identifier: `ENG-${n}`,
  title: `Issue ${n}`,
  url: `https://linear.example/ENG-${n}`,
  priority: 2,
  state: { name: "In Progress" },
  assignee: n === 0 ? { email: "ada@example.com" } : null,
  team: TEAM,
});

/** Executes each request against Linear's schema, in a workspace with this many matching issues. */
function linear(count = 0): Respond {
  const found = (isThere: boolean, node: object) => ({ nodes: isThere ? [node] : [] });
  const rootValue = {
    teams: ({ filter }) => found(filter.key.eq === "ENG", TEAM),
    users: ({ filter }) => found(filter.email.eqIgnoreCase === "ada@example.com", { id: "user-1" }),
    issueLabels: ({ filter }) => found(filter.name.eqIgnoreCase === "bug", { id: "label-1" }),
    team: TEAM,
    issue: issue(7),
    issues({ first = 50, after = 0 }) {
      const end = Math.min(count, Number(after) + first);
      const nodes = Array.from({ length: end - after }, (_, index) => issue(Number(after) + index));
      return { nodes, pageInfo: { hasNextPage: end < count, endCursor: `${end}` } };
    },
    issueCreate: { success: true, issue: issue(8) },
    issueUpdate: { success: true, issue: issue(7) },
  };
  return async ({ json }) => ({
    json: await graphql({ schema, rootValue, source: json.query, variableValues: json.variables }),
  });
}

test("the stand-in refuses what Linear's schema does not have", async () => {
  const source = 'query { issues(filter: { team: { code: { eq: "ENG" } } }) { nodes { name } } }';
  expect((await graphql({ schema, source })).errors.map(({ message }) => message)).toEqual([
    expect.stringContaining('"code" is not defined'),
    expect.stringContaining('Cannot query field "name"'),
  ]);
});

test("create_issue finds the team and the assignee, and passes texts as variables", async () => {
  const { call, failure, requests } = await calling("linear.create_issue", linear());
  const args = {
    team_key: "eng",
    title: '") { x }',
    description: "Body",
    priority: 1,
    assignee_email: "ada@example.com",
  };
  expect(await call(args)).toEqual({ id: "id-8", identifier: "ENG-8", url: "https://linear.example/ENG-8" });
  expect(requests[2].headers.authorization).toBe(TOKEN);
  expect(requests[2].json.variables).toEqual({
    input: { teamId: "team-1", assigneeId: "user-1", title: '") { x }', description: "Body", priority: 1 },
  });

  expect((await failure({ ...args, assignee_email: "bo@example.com" })).message).toContain(
    "No user has the address bo@",
  );
  expect((await failure({ ...args, priority: 5 })).message).toContain("`priority` is 5");
  expect(requests.filter(({ json }) => json.query.startsWith("mutation"))).toHaveLength(1);
});

test("update_issue takes a state by name, and changes only what is given", async () => {
  const { call, failure, requests } = await calling("linear.update_issue", linear());
  expect(await call({ issue_id: "ENG-7", state: "in progress", priority: 0 })).toEqual({ id: "id-7", updated: true });
  expect(requests[1].json.variables).toEqual({ id: "ENG-7", input: { stateId: "state-1", priority: 0 } });
  expect((await failure({ issue_id: "ENG-7", state: "In Progres" })).message).toContain("Did you mean In Progress?");
});

test("lists are read to their end, or to the limit", async () => {
  const { call, requests } = await calling("linear.list_team_issues", linear(600));
  const { issues } = await call({ team_key: "ENG", state: "In Progress", assignee_email: "ada@example.com" });
  expect(issues.map(({ id }) => id)).toEqual(Array.from({ length: 600 }, (_, n) => `id-${n}`));
  const { assignee, team, ...fields } = issue(0);
  expect(issues[0]).toEqual({ ...fields, state: "In Progress", assignee_email: "ada@example.com" });
  expect(issues[1]).not.toHaveProperty("assignee_email");
  expect((await call({ team_key: "ENG", limit: 260 })).issues).toHaveLength(260);
  expect(requests.slice(3).map(({ json }) => json.variables.first)).toEqual([250, 10]);

  const backlog = await calling("linear.count_team_backlog_issues", linear(251));
  expect(await backlog.call({ team_key: "ENG", label: "bug" })).toEqual({ count: 251 });
  expect(backlog.requests[0].json.variables.filter).toEqual({
    team: { key: { eq: "ENG" } },
    state: { type: { eq: "backlog" } },
    labels: { some: { name: { eqIgnoreCase: "bug" } } },
  });
});

test("a misspelt name is not taken for an empty list", async () => {
  const list = await calling("linear.list_team_issues", linear());
  expect(await list.call({ team_key: "ENG", state: "In Progress" })).toEqual({ issues: [] });
  expect((await list.failure({ team_key: "EGN" })).message).toContain("No team has the key EGN.");
  expect((await list.failure({ team_key: "ENG", state: "Doing" })).message).toContain("It has: In Progress.");
  const backlog = await calling("linear.count_team_backlog_issues", linear());
  expect((await backlog.failure({ team_key: "ENG", label: "bgu" })).message).toContain("No label is named bgu.");
});

const error = (message: string, extensions: object) => ({ data: null, errors: [{ message, extensions }] });

test.each([
  [
    "Title is too long.",
    error("Argument Validation Error", { type: "invalid input", userPresentableMessage: "Title is too long." }),
    undefined,
  ],
  ["Check LINEAR_API_KEY.", error("Authentication required", { code: "AUTHENTICATION_ERROR" }), undefined],
  ["did not make the change", { data: { issueUpdate: { success: false, issue: null } } }, undefined],
  ["Oops", error("Oops", { type: "internal error" }), true],
  [
    "Hidden",
    { ...error("Hidden", { type: "forbidden" }), data: { issueUpdate: { success: true, issue: null } } },
    true,
  ],
])("an error with status 200 fails a write, which is sent once: %s", async (said, json, isInDoubt) => {
  const { failure, requests } = await calling("linear.update_issue", () => ({ json }), "retry: 2");
  const { message, in_doubt } = await failure({ issue_id: "ENG-7", title: "New" });
  expect([message, in_doubt, requests.length]).toEqual([expect.stringContaining(said), isInDoubt, 1]);
});

test("a rate limit comes as status 400, and the write waits for the budget that is spent", async () => {
  let resetAt = 0;
  const respond: Respond = (request, count) => {
    if (count > 1) return linear()(request, count);
    resetAt = Date.now() + 900;
    const headers = {
      "x-ratelimit-requests-remaining": "0",
      "x-ratelimit-requests-reset": `${resetAt}`,
      "x-ratelimit-complexity-remaining": "9000",
      "x-ratelimit-complexity-reset": `${resetAt + 3_000_000}`,
    };
    return { status: 400, headers, json: error("Rate limit exceeded", { code: "RATELIMITED" }) };
  };
  const { call, requests } = await calling("linear.update_issue", respond, "retry: 2");
  expect((await call({ issue_id: "ENG-7", title: "New" })).updated).toBe(true);
  expect(requests[1].at).toBeGreaterThanOrEqual(resetAt);
});

test("an outage during a write's look-ups leaves nothing in doubt", async () => {
  const { failure, requests } = await calling(
    "linear.update_issue",
    inTurn({ status: 502 }),
    "retry: 1\n  retry_delay: 1",
  );
  expect(await failure({ issue_id: "ENG-7", state: "Done" })).not.toHaveProperty("in_doubt");
  expect(requests).toHaveLength(2);
});
