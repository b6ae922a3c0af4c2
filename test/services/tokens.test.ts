import { expect, test } from "vitest";
import { github, linear, notion, slack } from "../../runtime-lib/services/registry.js";
import { TOOLS } from "../../src/builtins/tools.js";
import { compile, compiled, typeErrors } from "../support/compile.js";
import { exits } from "../support/project.js";
import { calling, inTurn, standIn, TOKEN } from "./stand-in.js";

const SERVICE_TOOLS = [...TOOLS].filter(([, { service }]) => service).map(([name]) => name);
const EVERY_TOOL = SERVICE_TOOLS.map(
  (name, n) => `step s${n} type=tool {\n  tool: ${name}\n  with: inputs.args\n}`,
).join("\n");

test("missing tokens are listed by --help, and refused before the first step", async () => {
  const project = await compiled("inputs:\n  args: any", `step first type=cli { command: touch ran }\n${EVERY_TOOL}`);
  expect((await project.run("--help")).stdout).toContain(
    "GITHUB_TOKEN, LINEAR_API_KEY, SLACK_BOT_TOKEN, NOTION_TOKEN\n",
  );
  project.write(".env", `GITHUB_TOKEN=${TOKEN}\nNOTION_TOKEN=${TOKEN}`);
  expect(exits(2, await project.run("--args", "{}")).stderr).toContain("needs LINEAR_API_KEY and SLACK_BOT_TOKEN.");
  expect(project.exists("ran")).toBe(false);

  await compile(project, "skill.md", "skill.ts");
  expect(await typeErrors(project)).toBe("");
});

test("a script holds only the service that it calls", async () => {
  const { project } = await calling("slack.post_message", inTurn({}));
  expect(project.read("skill.mjs")).not.toMatch(/api\.(github|linear|notion)|conversations\.history/);
  expect((await compiled("", "step it type=cli { command: ls }")).read("skill.mjs")).not.toMatch("ServiceError");
});

test("an endpoint that is no URL is named", async () => {
  const { project, failure } = await calling("slack.post_message", inTurn({}));
  project.env.SLACK_API_URL = "slack";
  expect((await failure({ channel: "C1", text: "Hi" })).message).toContain("SLACK_API_URL must be a URL");
});

test("runeflow-registry gives the same tools, with a token of the module's choice", async () => {
  const { url: baseUrl, requests } = await standIn(
    inTurn({ status: 401, json: { message: `Bad credentials ${TOKEN}` } }),
  );
  const tools = {
    ...github({ token: TOKEN, baseUrl }),
    ...linear({ apiKey: "lin_oauth_l", baseUrl }),
    ...slack({ token: "s", baseUrl }),
    ...notion({ token: "n", baseUrl }),
  };
  expect(["http.request", ...Object.keys(tools)].sort()).toEqual(SERVICE_TOOLS.toSorted());
  await expect(tools["github.get_pr"]({ owner: "a", repo: "b", number: 1 })).rejects.toThrow(
    /^github.get_pr: Bad credentials <secret>.*\nCheck the token that the runtime module gives/,
  );
  await expect(tools["linear.list_team_issues"]({ team_key: "ENG" })).rejects.toThrow("HTTP 401");
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${TOKEN}`, "Bearer lin_oauth_l"]);
});
