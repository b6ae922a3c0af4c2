// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these texts are the files under test.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildFile, checkFile } from "../../src/pipeline/compile.js";
import { compile, typeErrors } from "../support/compile.js";
import { OPENAI, serve, serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { cli, gate, interrupt, isAlive, log, r1, recordsOf, waitingAt } from "../support/runs.js";
import { SERVER, toolStep } from "./stand-in-server.js";

const NOTE =
  'import { appendFileSync } from "node:fs";\nconst note = (...words) => appendFileSync("log", words.join(" ") + "\\n");\n';
const CHARGE = toolStep("pay", "shop.charge", "", "with: { amount: 5 }", "out: { id: string }");
const ASK =
  'step ask type=llm retry=1 {\n  prompt: "Hello"\n  schema: { note: string, tags?: [string] }\n}\noutput { note: steps.ask.note }';

function withModule(module: string, workflow: string, frontmatter = "", files = {}) {
  const project = new Project({ "skill.md": skill(frontmatter, workflow), "runtime.ts": NOTE + module, ...files });
  const options = { runtime: project.at("runtime.ts") };
  return Object.assign(project, {
    compiled: async () => compile(project, "skill.md", "skill.mjs", options).then(() => project),
    said: async () =>
      (await checkFile(project.at("skill.md"), options)).diagnostics
        .list()
        .map(({ code, message, help }) => `${code}: ${message} ${help}`),
  });
}

describe("a module", () => {
  test("in TypeScript may await, print and use CommonJS, and is run only by a run", async () => {
    const project = withModule(
      `import shout from "shout";
      import { prefix } from "./prefix.json";
      note("loaded");
      const id: string = await Promise.resolve(prefix);
      export default { tools: { "shop.charge": async ({ amount }: { amount: number }, { step, state }) => {
        console.log("charging");
        return { id: shout(id + amount + step.id + state.consts.shop), at: new Date(0) };
      } } };`,
      `${CHARGE}output { all: steps.pay }`,
      "const: { shop: x }",
      {
        "prefix.json": '{ "prefix": "ch_" }',
        "node_modules/shout/index.js":
          'require("node:path").basename(__dirname); module.exports = (text) => text.toUpperCase();',
      },
    );
    await project.build("skill.md", "--runtime", "runtime.ts");
    exits(0, await project.run("--help"));
    exits(0, await project.wfc("dryrun", "skill.md", "--runtime", "runtime.ts"));
    expect(project.lines("log")).toEqual([]);
    const result = await project.run();
    expect(outputsOf(result)).toEqual({ all: { id: "CH_5PAYX", at: "1970-01-01T00:00:00.000Z" } });
    expect(result.stderr).toContain("charging");
  });

  test("gives the same script in any folder, and lists all that went into it", async () => {
    const files = { "lib/id.js": 'export const id = "a";', "node_modules/cjs/index.js": "exports.x = 1;" };
    const module =
      'import { id } from "./lib/id.js"; import { x } from "cjs"; export default { tools: { "shop.charge": () => ({ id, x }) } };';
    const [first, second] = await Promise.all(
      [0, 1].map(async () => {
        const project = withModule(module, CHARGE, "", files);
        const built = await buildFile(project.at("skill.md"), "skill.mjs", { runtime: project.at("runtime.ts") });
        expect([...built.sources].sort()).toEqual(
          ["lib/id.js", "node_modules/cjs/index.js", "runtime.ts", "skill.md"].map((name) => project.at(name)),
        );
        return built.files?.[0].text;
      }),
    );
    expect(first).toBe(second);
    expect(first).not.toContain("wfc-test-");
  });

  test.each([
    ["named exports", 'export const tools = { "shop.charge": () => ({}) };'],
    [
      "a function's result",
      'const make = ({ name = "charge" } = {}) => ({ tools: { [`shop.${name}`]() {} } }); export default make();',
    ],
    ["a plugin", 'const shop = { tools: { "shop.*": () => ({}) } }; export default { plugins: [shop] };'],
    [
      "a later assignment",
      'const all = { tools: {} }; const { tools } = all; tools["shop.charge"] = () => ({}); export default all;',
    ],
    [
      "a helper that adds to it",
      "const tools = {}; function add(to) { to[process.env.X] = () => {}; } add(tools); export default { tools };",
    ],
    ["a computed object", 'export default { tools: Object.fromEntries([["shop.charge", () => ({})]]) };'],
  ])("may have a tool through %s", async (_, module) => {
    expect(await withModule(module, CHARGE).said()).toEqual([]);
  });

  test.each([
    ['export default { tools: { "shop.chrage": () => ({}) } };', "Did you mean `shop.chrage`?"],
    ['export default { toolRegistry: [{ name: "shop.charge" }] };', "Add it to the `tools`"],
    ["export default () => ({ tools: {} });", "its default export is a function"],
    ['import { runRuneflow } from "runeflow"; export default runRuneflow();', "exports no `runRuneflow`"],
    ['import x from "absent"; export default x;', "`absent` cannot be found"],
    ["export default {", "invalid-runtime-module"],
    ['export default { tools: { "shop.charge": () => import("absent") } };', "`absent` is not installed"],
  ])("is reported on: %s", async (module, said) => {
    expect((await withModule(module, CHARGE).said()).join("\n")).toContain(said);
  });

  test("is refused before the first step if it throws, lacks a tool or misspells a hook", async () => {
    const project = await withModule(
      `if (process.env.MODE === "throw") throw new Error("no shop");
      const hooks = process.env.MODE === "hook" ? { beforeSteps() {} } : {};
      export default { hooks, tools: Object.fromEntries([["shop.charg", () => ({})]]) };`,
      log("first") + CHARGE,
    ).compiled();
    for (const [mode, said] of [
      ["throw", "no shop"],
      ["hook", "Did you mean beforeStep?"],
      ["", "no tool shop.charge. Did you mean shop.charg?"],
    ]) {
      project.env.MODE = mode;
      expect(exits(2, await project.run()).stderr).toContain(said);
    }
    expect(project.lines("log")).toEqual([]);
    expect(readdirSync(project.at(".wfc/runs"))).toEqual([]);
  });

  test.each([
    ["new Promise(() => {})", "nothing is left to settle"],
    ['new Promise(() => setTimeout(() => { throw new Error("stray"); }))', "stray"],
  ])("that would end the process fails the run: %s", async (code, said) => {
    const project = await withModule(`export default { tools: { "shop.charge": () => ${code} } };`, CHARGE).compiled();
    expect(JSON.parse(exits(1, await project.run("--json")).stdout).error.message).toContain(said);
  });

  test("is not needed for a test or a dry run", async () => {
    const mocks = { tools: { "shop.charge": { id: "a" } }, llm: { ask: { note: "b" } } };
    const project = new Project({
      "skill.md": skill("llm: { provider: local }", CHARGE + ASK),
      "case.json": JSON.stringify({ mocks, expect: { status: "success", outputs: { note: "b" } } }),
    });
    exits(0, await project.wfc("test", "skill.md", "--fixture", "case.json"));
    expect(exits(0, await project.wfc("dryrun", "skill.md")).stdout).toContain("shop.charge");
    expect(exits(1, await project.wfc("run", "skill.md")).stderr).toContain("--runtime");
  });

  test("is read anew by wfc run after any edit", async () => {
    const project = withModule(
      'import { id } from "./id.js"; export default { tools: { "shop.charge": () => ({ id }) } };',
      `${toolStep("pay", "shop.charge")}output { id: steps.pay.id }`,
      "",
      { "id.js": 'export const id = "a";', "registry/tools/.keep": "" },
    );
    const run = () => project.wfc("run", "skill.md", "--runtime", "runtime.ts");
    expect(outputsOf(await run())).toEqual({ id: "a" });
    project.edit("id.js", '"a"', '"b"');
    expect(outputsOf(await run())).toEqual({ id: "b" });
    project.write("registry/tools/new.json", '{ "name": "shop.charge", "outputSchema": { "ids": "string" } }');
    expect(exits(1, await run()).stderr).toContain("Did you mean `ids`?");
  });
});

describe("a custom tool", () => {
  const DEFINED = `import { defineTool } from "wfc/extensions";
    const charge = defineTool({
      description: "Takes money.",
      inputSchema: { amount: { type: "number", minimum: 1 }, "memo?": "string" },
      outputSchema: { type: "object", properties: { id: { type: "string" }, tags: { type: "array", items: { enum: ["a"] } } }, required: ["id"] },
      run: ({ amount, memo = "" }) => ({ id: amount.toFixed(1) + memo.trim() }),
    });
    export default { tools: { "shop.charge": charge } };`;
  const PAY = `${toolStep("pay", "shop.charge", "", "with: { amount: inputs.amount }")}output { id: steps.pay.id }`;

  test("from defineTool types its steps, and is validated", async () => {
    const project = await withModule(DEFINED, PAY, "inputs: { amount: number }").compiled();
    expect(outputsOf(await project.run("--amount", "2"))).toEqual({ id: "2.0" });
    expect(exits(1, await project.run("--amount", "0")).stderr).toContain("amount must be >= 1");
    const { stdout } = exits(0, await project.wfc("tools", "inspect", "shop.charge", "--runtime", "runtime.ts"));
    expect(stdout).toMatch(/Takes money\.[\s\S]*memo\? +string/);
    expect(await withModule(DEFINED, PAY, "inputs: { amount: string }").said()).toEqual([
      expect.stringContaining("`amount`"),
    ]);
  });

  test("from defineTool types its own code, and the program around it passes tsc", async () => {
    const project = new Project({
      "skill.md": skill(
        "inputs: { amount: number }\nllm: { provider: local }",
        PAY.replace("output {", `${ASK.split("output")[0]}output {`),
      ),
      "runtime.ts": DEFINED.replace("export default {", "export default { llms: { local: () => ({}) },"),
      "wrong.ts": DEFINED.replace("amount.toFixed(1) + memo.trim()", "amount + memo.length"),
    });
    await compile(project, "skill.md", "out/skill.ts", { runtime: project.at("runtime.ts") });
    const files = (await typeErrors(project)).match(/^\S+?(?=\()/gm);
    expect(files).toEqual(["wrong.ts"]);
  });

  test("is typed by the nearest registry, whose mistakes have their place", async () => {
    const entry = '{\n"name": "shop.charge", "tags": [],\n"outputSchema": { "id": "strng" } }';
    const project = new Project({
      "skills/pay.md": skill("inputs: { amount: number }", PAY),
      "registry/tools/shop/charge.json": entry,
    });
    expect(exits(1, await project.wfc("check", "skills")).stderr).toContain("registry/tools/shop/charge.json:3:");
    project.edit("registry/tools/shop/charge.json", "strng", "string");
    exits(0, await project.wfc("check", "."));
    expect(exits(0, await project.wfc("tools", "list")).stdout).toMatch(/shop\.charge +registry/);
    expect(exits(1, await project.wfc("tools", "inspect", "shop.charg")).stderr).toContain(
      "Did you mean `shop.charge`?",
    );
  });

  test("is not waited for after its timeout, nor repeated unasked", async () => {
    const project = await withModule(
      'export default { tools: { "shop.charge": () => (note("called"), new Promise(() => {})) } };',
      CHARGE.replace("type=tool", "type=tool timeout=50 retry=2"),
    ).compiled();
    expect(exits(1, await r1(project)).stderr).toContain("Timed out");
    expect(waitingAt(await r1(project, "--json"))).toEqual(["pay"]);
    expect(project.lines("log")).toEqual(["called"]);
  });

  test("may replace a built-in one, whose token is then not needed", async () => {
    const count = (id: string) => toolStep(id, "github.count_open_prs", "", "with: { owner: a, repo: b }");
    const project = await withModule(
      `import { github } from "runeflow-registry";
      const own = { stub: { "github.count_open_prs": () => ({ count: 7 }) }, registry: github({ token: "own-token" }), bare: github() };
      export default { tools: own[process.env.MODE] };`,
      `${count("open")}output { count: steps.open.count }`,
    ).compiled();
    const tokens: unknown[] = [];
    project.env.GITHUB_API_URL = await serve((request, response) => {
      tokens.push(request.headers.authorization);
      response.writeHead(200, { "content-type": "application/json" }).end("[]");
    });
    expect(exits(2, await project.run()).stderr).toContain("needs GITHUB_TOKEN");
    project.env.MODE = "bare";
    expect(exits(2, await project.run()).stderr).toContain("needs GITHUB_TOKEN");
    project.env.MODE = "stub";
    expect(outputsOf(await project.run())).toEqual({ count: 7 });
    project.env.MODE = "registry";
    expect(outputsOf(await project.run())).toEqual({ count: 0 });
    expect(tokens).toEqual(["Bearer own-token"]);
  });
});

describe("a provider", () => {
  test("gets the step as it was written, and is told why an answer was refused", async () => {
    const project = await withModule(
      `export default { llms: { local({ llm, schema, docs, feedback, reportUsage }) {
        reportUsage({ inputTokens: 30, outputTokens: 4 });
        return feedback ? { note: JSON.stringify({ llm, schema, docs, feedback }) } : { note: 1 };
      } } };`,
      ASK,
      "llm: { provider: local, model: tiny, top_k: 3 }",
    ).compiled();
    expect(JSON.parse(outputsOf(await r1(project)).note)).toEqual({
      llm: { provider: "local", model: "tiny", top_k: 3 },
      schema: { note: "string", "tags?": ["string"] },
      docs: "Guidance.",
      feedback: expect.stringContaining("note must be string"),
    });
    expect(recordsOf(project).filter(({ type }) => type === "spend")).toMatchObject(
      Array(2).fill({ input_tokens: 30 }),
    );
  });

  test("that replaces a built-in one needs neither its key nor its SDK", async () => {
    const project = await withModule(
      'export default { llms: { openai: () => ({ note: "own" }) } };',
      ASK,
      OPENAI,
    ).compiled();
    expect(outputsOf(await project.run())).toEqual({ note: "own" });
    expect(project.read("skill.mjs")).not.toMatch(/api\.openai\.com|AI_SDK|jsonrpc/);
  });

  test("may wrap a built-in one", async () => {
    const project = await withModule(
      `import { createDefaultRuntime } from "runeflow";
      const base = createDefaultRuntime();
      export default { ...base, llms: { ...base.llms, cheap: ({ prompt, schema }) => base.llms.openai({ llm: { model: "mini" }, prompt: prompt + "!", schema }) } };`,
      ASK,
      "llm: { provider: cheap }",
    ).compiled();
    const requests = await serveModel(project, () => ({ note: "hi", tags: null }));
    expect(outputsOf(await project.run())).toEqual({ note: "hi" });
    expect(requests).toMatchObject([{ model: "mini", text: "Hello!", response_format: { type: "json_schema" } }]);
  });
});

describe("hooks", () => {
  test("see each step once, and after one that is skipped only afterStep does", async () => {
    const skipped = (id: string) => `step ${id} type=cli {\n  command: ls\n  skip_if: steps.one.exit_code == 0\n}\n`;
    const project = await withModule(
      `if (process.env.BROKEN) throw new Error("broken");
      export default { hooks: {
        beforeStep: ({ step, state }) => note("before", step.path, step.kind, Object.keys(state.stepMap).join("+")),
        onStepError: ({ step, attempts }) => note("error", step.path, attempts),
        afterStep({ stepRun, state }) {
          note("after", stepRun.id, stepRun.status, state.stepMap.one.outputs.stdout);
          if (stepRun.id === "one") throw new Error("audit is down");
        },
      } };`,
      cli("one", "printf 1") +
        cli("two", "false", "retry=1 allow_failure=true") +
        skipped("mid") +
        gate() +
        skipped("last"),
    ).compiled();
    expect(exits(3, await r1(project)).stderr).toContain("afterStep failed for one: audit is down");
    // A refusal leaves a run that has begun as it was.
    project.env.BROKEN = "1";
    exits(2, await r1(project));
    project.env.BROKEN = "";
    exits(0, await r1(project, "--answer", "gate=yes"));
    expect(project.lines("log").map((line) => line.trim())).toEqual([
      ...["before one cli", "after one success 1", "before two cli one", "error two 2", "after two failed 1"],
      ...["after mid skipped 1", ...Array(2).fill("before gate human_input one+two+mid")],
      ...["after gate success 1", "after last skipped 1"],
    ]);
  });

  test("stop a step by throwing, and the run by aborting, whatever would tolerate a failure", async () => {
    const project = await withModule(
      `export default { hooks: { beforeStep({ step }) {
        if (step.id === "thrown") throw new Error("not this one");
        return { abort: step.id === "inner" && !process.env.GO, reason: "too late" };
      } } };`,
      `${log("thrown", "retry=2 allow_failure=true")}parallel both {\n  steps: [inner]\n  allow_failure: true\n  retry: 1\n}\n${log("inner", "allow_failure=true")}${log("last")}${log("tidy", "run_on=always")}`,
    ).compiled();
    const { error } = JSON.parse(exits(1, await r1(project, "--json")).stdout);
    expect(error).toMatchObject({ message: "too late", step: "inner" });
    expect(project.lines("log")).toEqual(["tidy"]);
    project.env.GO = "1";
    exits(0, await r1(project));
    expect(project.lines("log")).toEqual(["tidy", "inner", "last", "tidy"]);
  });
});

describe("a plugin", () => {
  const MODULE = `import { createMcpClientPlugin } from "runeflow";
    const math = await createMcpClientPlugin({ serverName: "m", command: "node", args: ["server.mjs", "stubborn"] });
    export default { plugins: [math, { name: "own", close: () => note("closed") }] };`;

  test("for MCP starts its server at the first call, can be synced, and is closed", async () => {
    const workflow = `${log("first")}${toolStep("sum", "mcp.m.add", "", "with: { a: 1, b: 2 }")}output { sum: steps.sum.sum }`;
    const project = withModule(MODULE, workflow, "", { "server.mjs": SERVER });
    expect(await project.said()).toEqual([expect.stringContaining("untyped-tool")]);
    exits(0, await project.wfc("tools", "sync", "skill.md", "--runtime", "runtime.ts"));
    expect(await project.said()).toEqual([]);
    expect(isAlive(project, "child")).toBe(false);

    project.write("log", "");
    expect(outputsOf(await (await project.compiled()).run())).toEqual({ sum: 3 });
    expect(project.lines("log")).toEqual(["first", "started", "add", "closed"]);
    expect(isAlive(project, "child")).toBe(false);
  });

  test("is closed when the run is stopped", async () => {
    const project = await withModule(MODULE, toolStep("slow", "mcp.m.hang", "", "out: object"), "", {
      "server.mjs": SERVER,
    }).compiled();
    exits(130, await interrupt(project, "SIGINT"));
    expect([isAlive(project, "server"), isAlive(project, "child"), project.lines("log").at(-1)]).toEqual([
      false,
      false,
      "closed",
    ]);
  });
});
