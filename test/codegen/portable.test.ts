// A workflow with every kind of step and every integration, built and run in other places.
import { cpSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { standIn as standInAgent } from "../agents/stand-in.js";
import { SERVER, toolStep } from "../extensions/stand-in-server.js";
import { standIn } from "../services/stand-in.js";
import { compile } from "../support/compile.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project, skill, WFC } from "../support/project.js";
import { everythingIn } from "../support/runs.js";

const FRONTMATTER = `${OPENAI}
inputs:
  url: string
  day: { type: string, format: date, default: "2030-01-02" }
mcp_servers:
  m: { command: node, args: [../server.mjs] }
composio:
  toolkits: [github]
  executeDefaults: { userId: ada }`;

const STEPS = `
import blocks from "./lib/blocks.md"
parallel both { steps: [ask, greet] }
step ask type=llm {
  prompt: "Rate {{ inputs.day }}."
  schema: { rating: number }
}
step greet type=call { workflow: ./lib/callee.md }
loop twice { steps: [double], max: 2, on_max: continue }
step double type=transform { input: steps.ask.rating, expr: "input * 2" }
step confirm type=human_input { prompt: "Go on?" }
step say type=block { block: speaker }
step work type=agent { prompt: Work., verify: [{ contains: done }] }
${toolStep("save", "file.write", "", 'with: { path: note.txt, content: "İi" }')}
${toolStep("branch_name", "git.current_branch")}
${toolStep("http", "http.request", "", 'with: { url: "{{ inputs.url }}/http" }')}
${toolStep("github", "github.create_issue", "", "with: { owner: a, repo: b, title: c }")}
${toolStep("linear", "linear.update_issue", "", "with: { issue_id: A-1, title: c }")}
${toolStep("slack", "slack.post_message", "", "with: { channel: C1, text: c }")}
${toolStep("notion", "notion.create_page", "", `with: { parent_id: "${"a".repeat(32)}", parent_type: page, title: c }`)}
${toolStep("composio", "composio.github.list_branches", "", "with: { owner: a }")}
${toolStep("sums", "mcp.m.add", "", "each: [1, 2]", "with: { a: item, b: 2 }", "out: { sum: number }")}
branch good { if: steps.double == 8, then: end, else: stop }
step stop type=fail { message: "Wrong." }
output {
  said: [steps.say.stdout, steps.greet.word, steps.confirm.answer, steps.work.summary]
  served: [steps.http.body, steps.github.number, steps.linear.updated, steps.slack.ts, steps.notion.id]
  composio: steps.composio.raw.data
  sums: steps.sums
}`;

const FILES = {
  "skill.md": skill(FRONTMATTER, STEPS),
  "lib/blocks.md": skill("", 'block speaker type=cli { command: "printf hello" }'),
  "lib/callee.md": skill(
    "",
    `${toolStep("it", "util.complete", "", "with: { word: there }")}output { word: steps.it.word }`,
  ),
};

const REPLIES = {
  http: "plain",
  github: { number: 7, html_url: "https://example.com/7", state: "open" },
  linear: { data: { issueUpdate: { success: true, issue: { id: "i1" } } } },
  slack: { ok: true, ts: "1.2", channel: "C1" },
  notion: { id: "p1", url: "https://example.com/p1" },
  composio: { data: { names: ["main"] }, error: null, successful: true },
};

async function serveEverything(project: Project): Promise<string> {
  await serveModel(project, () => ({ rating: 4 }));
  standInAgent(project, [""]);
  const { url } = await standIn((request) => ({ json: REPLIES[request.url.pathname.split("/")[1]] }));
  for (const name of ["github", "linear", "slack", "notion"])
    project.env[`${name.toUpperCase()}_API_URL`] = `${url}/${name}`;
  project.env.COMPOSIO_BASE_URL = `${url}/composio`;
  for (const name of ["GITHUB_TOKEN", "LINEAR_API_KEY", "SLACK_BOT_TOKEN", "NOTION_TOKEN", "COMPOSIO_API_KEY"])
    project.env[name] = "token-0123456789";
  return url;
}

test("the script runs alone, beside a package.json of either type", async () => {
  const source = new Project({
    ...FILES,
    "skill.md": skill(FRONTMATTER, toolStep("own", "shop.price", "", "out: object") + STEPS),
    "runtime.mjs": 'import price from "./price.cjs";\nexport default { tools: { "shop.price": price } };',
    "price.cjs": 'module.exports = () => ({ separator: require("path").sep });',
  });
  await compile(source, "skill.md", "skill.mjs", { runtime: source.at("runtime.mjs") });
  const project = new Project({ "skill.mjs": source.read("skill.mjs"), "../server.mjs": SERVER });
  project.commit("Start");
  const url = await serveEverything(project);
  for (const type of [undefined, "module", "commonjs"]) {
    if (type) project.write("package.json", JSON.stringify({ type }));
    expect(outputsOf(await project.run("--url", url, "--answer", "confirm=ok"))).toEqual({
      said: ["hello", "there", "ok", "done"],
      served: ["plain", 7, true, "1.2", "p1"],
      composio: { names: ["main"] },
      sums: [{ sum: 3 }, { sum: 4 }],
    });
  }
});

const ELSEWHERE = { TZ: "Pacific/Kiritimati", LANG: "tr_TR.UTF-8", LC_ALL: "tr_TR.UTF-8" };

test.each([
  ["script", "out/skill.mjs", "--dts"],
  ["script", "out/skill.ts"],
  ["github-actions", "out/.github/workflows/skill.yml"],
  ["temporal", "out/worker"],
])("--target %s writes the same %s from any folder, time zone and locale", async (target, out, ...flags) => {
  const [here, there] = [new Project(FILES), new Project({ "far/away/.keep": "" })];
  for (const [name, text] of Object.entries(FILES)) there.write(name, text.replaceAll("\n", "\r\n"));
  there.write("tsconfig.json", '{ "compilerOptions": { "useDefineForClassFields": false } }');
  const build = (...more: string[]) => here.wfc("build", "skill.md", "--target", target, "-o", out, ...flags, ...more);
  exits(0, await build());

  const options = JSON.stringify({ target, output: there.at(out), dts: flags.includes("--dts") });
  const call = `import { build } from ${JSON.stringify(inPackage("dist", "index.js"))};
await build(${JSON.stringify(there.at("skill.md"))}, ${options});`;
  exits(0, await there.startIn("far/away", ELSEWHERE, "--input-type=module", "-e", call).done);
  expect(readdirSync(there.at("out"), { recursive: true })).toEqual(readdirSync(here.at("out"), { recursive: true }));
  const lines = (project: Project) => everythingIn(project, "out").split("\n");
  const theirs = new Set(lines(there));
  expect(lines(here).flatMap((line) => (theirs.has(line) ? [] : line.slice(0, 200)))).toEqual([]);
  expect(everythingIn(here, "out") === everythingIn(there, "out")).toBe(true);

  exits(0, await build("--check"));
  here.edit("lib/blocks.md", "hello", "goodbye");
  expect(exits(1, await build("--check")).stderr).toContain("out of date");
});

test.each([
  "flowai/.flowai-workflow/fix-bug",
  "runner/workflows/changelog.json",
  "relayflows/repair.flow.yaml",
  "relayflows-typescript/commit.flow.ts",
])("the example %s gives the same script by a relative and by an absolute path", async (example) => {
  const [here, there] = [new Project(), new Project()];
  for (const project of [here, there]) cpSync(inPackage("examples"), project.dir, { recursive: true });
  await here.build(example);
  exits(0, await there.startIn("..", ELSEWHERE, WFC, "build", there.at(example), "-o", there.at("skill.mjs")).done);
  expect(here.read("skill.mjs") === there.read("skill.mjs")).toBe(true);
});
