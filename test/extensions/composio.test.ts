// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these texts are the files under test.
// The replies are as @composio/client's types describe them.
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { compile } from "../support/compile.js";
import { serve } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { log } from "../support/runs.js";
import { toolStep } from "./stand-in-server.js";

const KEY = "ak_0123456789";
const SETTINGS = "composio:\n  toolkits: [github]\n  executeDefaults:\n    userId: ${COMPOSIO_USER_ID}";
const BRANCHES = `${toolStep("list", "composio.github.list_branches", "retry=1 retry_delay=0", "with: { owner: a }")}output { found: steps.list.raw.data.details }`;
const DONE = { data: { details: ["main"] }, error: null, successful: true, log_id: "log_1" };

async function serveComposio(project: Project, ...replies: [status: number, body: object][]) {
  const requests: object[] = [];
  project.env.COMPOSIO_BASE_URL = await serve(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : undefined;
    const [status, reply] = replies[requests.length] ?? [200, DONE];
    requests.push({ url: request.url, key: request.headers["x-api-key"], body });
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  Object.assign(project.env, { COMPOSIO_API_KEY: KEY, COMPOSIO_USER_ID: "ada" });
  return requests;
}

test("the frontmatter's toolkits are called as the SDK would, once their variables are set", async () => {
  const project = new Project({ "skill.md": skill(SETTINGS, log("first") + BRANCHES) });
  await compile(project);
  project.env.COMPOSIO_USER_ID = "ada";
  expect(exits(2, await project.run()).stderr).toContain("needs COMPOSIO_API_KEY");
  expect(project.lines("log")).toEqual([]);

  const requests = await serveComposio(project, [429, { error: { message: "slow down" } }]);
  project.env.COMPOSIO_TOOLKIT_VERSION_GITHUB = "20260101_00";
  expect(outputsOf(await project.run())).toEqual({ found: ["main"] });
  const body = { arguments: { owner: "a" }, user_id: "ada", version: "20260101_00" };
  expect(requests).toEqual(Array(2).fill({ url: "/api/v3.1/tools/execute/GITHUB_LIST_BRANCHES", key: KEY, body }));
});

test("a failure shows its message, and is not repeated", async () => {
  const settings = "composio: { toolkits: [github], user_id: bob, connected_account_id: ca_1 }";
  const project = new Project({ "skill.md": skill(settings, BRANCHES) });
  await compile(project);
  for (const [status, reply, said] of [
    [200, { data: {}, error: "Not Found", successful: false }, "Not Found"],
    [400, { error: { message: "No connected account", code: 1803, suggested_fix: "Connect one." } }, "Connect one."],
    [500, { error: { message: "oops" } }, "may have been made"],
  ] as const) {
    const requests = await serveComposio(project, [status, reply]);
    expect(exits(1, await project.run()).stderr).toContain(said);
    expect(requests).toMatchObject([{ body: { user_id: "bob", connected_account_id: "ca_1" } }]);
  }
});

test("sync types the arguments, and a toolkit that is not listed is an error", async () => {
  const project = new Project({ "skill.md": skill(SETTINGS, BRANCHES) });
  const input_parameters = {
    type: "object",
    properties: { owner: { type: "string" }, repo: { type: "string", human_parameter_name: "R" } },
    required: ["repo"],
  };
  const requests = await serveComposio(project, [
    200,
    { slug: "GITHUB_LIST_BRANCHES", description: "Lists.", input_parameters, tags: [] },
  ]);
  exits(0, await project.wfc("tools", "sync", "skill.md"));
  expect(requests).toMatchObject([{ url: "/api/v3.1/tools/GITHUB_LIST_BRANCHES?version=latest" }]);
  expect(exits(1, await project.wfc("check", "skill.md")).stderr).toContain("`repo`");
  project.edit("skill.md", "github.list_branches", "linear.list_issues");
  expect(exits(1, await project.wfc("check", "skill.md")).stderr).toContain("Add `linear` to the `toolkits`");
});

test("sync finds its variables in .env, as a run does", async () => {
  const project = new Project({ "skill.md": skill(SETTINGS, BRANCHES) });
  const requests = await serveComposio(project, [200, {}]);
  delete project.env.COMPOSIO_API_KEY;
  delete project.env.COMPOSIO_USER_ID;
  project.write(".env", `COMPOSIO_API_KEY=${KEY}\nCOMPOSIO_USER_ID=ada\n`);
  exits(0, await project.wfc("tools", "sync", "skill.md"));
  expect(requests).toMatchObject([{ key: KEY }]);
});

test("the plugin calls the API, or a client of the module's own", async () => {
  const project = new Project({
    "skill.md": skill("", BRANCHES),
    "runtime.js": `import { createComposioClientPlugin } from "runeflow";
      const client = process.env.OWN && { tools: { execute: async (slug, { userId }) => ({ data: { details: [slug, userId] } }) } };
      const settings = { tools: ["GITHUB_LIST_BRANCHES"], executeDefaults: { entityId: "bob", connectedAccountId: "ca_1" } };
      export default { plugins: [await createComposioClientPlugin({ ...settings, client: client || undefined })] };`,
  });
  await compile(project, "skill.md", "skill.mjs", { runtime: project.at("runtime.js") });
  expect(exits(2, await project.run()).stderr).toContain("needs COMPOSIO_API_KEY");
  const requests = await serveComposio(project);
  expect(outputsOf(await project.run())).toEqual({ found: ["main"] });
  project.env.OWN = "1";
  expect(outputsOf(await project.run())).toEqual({ found: ["GITHUB_LIST_BRANCHES", "bob"] });
  expect(requests).toMatchObject([{ body: { user_id: "bob", connected_account_id: "ca_1", version: "latest" } }]);
});
