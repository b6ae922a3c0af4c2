import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { SERVER } from "../extensions/stand-in-server.js";
import { Editor } from "../support/editor.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { Project, skill } from "../support/project.js";
import { Installer } from "./installing.js";

const INSTALL_MS = 600_000;

const PROVIDERS = ["anthropic", "cerebras", "gateway", "google", "groq", "mistral"];
const FILES = {
  "skill.md": skill(
    `inputs:\n  day: { type: string, format: date, default: "2030-01-02" }\n${OPENAI}
mcp_servers:\n  m: { command: node, args: [server.mjs] }`,
    `
step ask type=llm {
  prompt: "Rate {{ inputs.day }}."
  schema: { rating: number }
}
step double type=transform { input: steps.ask.rating, expr: "input * 2" }
step add type=tool {
  tool: mcp.m.add
  with: { a: steps.double, b: 1 }
  out: { sum: number }
}
output { sum: steps.add.sum }`,
  ),
  "server.mjs": SERVER,
  "providers.md": skill(
    "",
    PROVIDERS.map(
      (name) =>
        `step ${name} type=llm {\n  llm: { provider: ${name}, model: a/b }\n  prompt: Hi\n  schema: { a: string }\n}`,
    ).join("\n"),
  ),
};
/** Between them, these hold every package that a script can be made from. */
const BUILDS = {
  "changelog.mjs": ["changelog.md"],
  "skill.mjs": ["skill.md"],
  "providers.mjs": ["providers.md"],
  "flow.mjs": ["relayflows-typescript/fix-tests.flow.ts", "-o", "flow.mjs"],
  // It holds a hash of the project's other bundle.
  "worker/worker.mjs": ["skill.md", "--target", "temporal", "-o", "worker"],
};

const installer = new Installer();
/** The tarball's, in a project that has other versions of wfc's own dependencies. */
let local: string;

beforeAll(async () => {
  await installer.pack();
  local = await installer.locally("--ignore-scripts", installer.tarball, "zod@3", "typescript@5", "@types/node@20");
}, INSTALL_MS);
afterAll(() => installer.remove(), INSTALL_MS);

/** A repository with the examples, where `wfc` is the installed command and `node` the given one. */
function userOf(wfc: string, node = process.execPath) {
  const project = new Project(FILES);
  cpSync(inPackage("examples"), project.dir, { recursive: true });
  project.commit("Begin");
  rmSync(project.at("../bin/node"));
  symlinkSync(node, project.at("../bin/node"));
  const run = async (program: string, ...args: string[]) =>
    (await execa(program, args, { cwd: project.dir, env: project.env, extendEnv: false, stdin: "ignore" })).stdout;
  return { project, node: run.bind(null, "node"), wfc: run.bind(null, wfc), run };
}

async function scriptsOf({ project, wfc }: ReturnType<typeof userOf>): Promise<Record<string, string>> {
  await Promise.all(Object.values(BUILDS).map((args) => wfc("build", ...args)));
  return Object.fromEntries(Object.keys(BUILDS).map((file) => [file, project.read(file)]));
}

let expectedScripts: Record<string, string> | undefined;

async function buildsAndRuns(wfc: string, node?: string): Promise<void> {
  const user = userOf(wfc, node);
  const scripts = await scriptsOf(user);
  expect(JSON.parse(await user.node("changelog.mjs")).latest).toEqual(["Begin"]);
  await serveModel(user.project, () => ({ rating: 4 }));
  expect(JSON.parse(await user.node("skill.mjs"))).toEqual({ sum: 9 });
  expectedScripts ??= await scriptsOf(userOf(local));
  expect(Object.keys(BUILDS).filter((file) => scripts[file] !== expectedScripts[file])).toEqual([]);
}

describe("builds the same scripts, which run", { timeout: INSTALL_MS }, () => {
  test.each([
    ["the tarball, in a project, with --ignore-scripts", async () => local],
    ["the tarball, globally", () => installer.globally(installer.tarball)],
    ["the tarball, with pnpm", () => installer.withPnpm(installer.tarball)],
    ["a git URL, in a project", () => installer.locally(installer.gitUrl)],
    ["a git URL, globally", () => installer.globally(installer.gitUrl)],
  ])("from %s", async (_, install) => buildsAndRuns(await install()));

  test.each([20, 22, 24])("on Node %i", async (major) => {
    const node = join(import.meta.dirname, ".programs", `node-${major}`, "bin", "node");
    expect((await execa(node, ["--version"])).stdout).toMatch(`v${major}.`);
    await buildsAndRuns(local, node);
  });
});

describe("the installed tarball", () => {
  const modules = () => join(local, "..", "..");

  function inProject() {
    const user = userOf(local);
    symlinkSync(modules(), user.project.at("node_modules"));
    user.project.write("package.json", '{ "type": "module" }');
    return user;
  }

  test("holds the licences, and neither sources nor tests", () => {
    const files = readdirSync(join(modules(), "wfc"), { recursive: true, encoding: "utf8" });
    expect(files).toEqual(expect.arrayContaining(["LICENSE", "CHANGELOG.md", "dist/THIRD-PARTY-NOTICES.txt"]));
    expect(files.filter((file) => /^(src|test|bench|scripts)\/|^dist\/.*(\.map|(?<!\.d)\.ts)$/.test(file))).toEqual([]);
  });

  test("checks a transform's types", async () => {
    const { project, wfc } = userOf(local);
    project.edit("skill.md", "input * 2", "input.toFixd()");
    await expect(wfc("check", "skill.md")).rejects.toThrow("toFixed");
  });

  test("runs a flow that is written as code, and shows the run as a page", async () => {
    const { project, wfc } = userOf(local);
    project.write("new.txt", "");
    const input = JSON.stringify({ subject: "Go on", files: ["new.txt"] });
    await wfc("run", "relayflows-typescript/commit.flow.ts", "--input", input, "--run-id", "r1");
    expect(project.git("log", "-1", "--format=%s")).toBe("Go on\n");
    await wfc("inspect-run", "r1", "-o", "run.html");
    expect(project.read("run.html")).toContain(readFileSync(join(modules(), "wfc/dist/run-page.js"), "utf8"));
  });

  test("bundles a runtime module", async () => {
    const { project, wfc } = userOf(local);
    project.write(
      "own.md",
      skill("", "step a type=tool { tool: my.tool, out: { n: number } }\noutput { n: steps.a.n }"),
    );
    project.write("runtime.ts", 'export default { tools: { "my.tool": (): object => ({ n: 7 }) } };');
    expect(JSON.parse(await wfc("run", "own.md", "--runtime", "./runtime.ts"))).toEqual({ n: 7 });
  });

  test("builds for GitHub Actions", async () => {
    const { project, wfc } = userOf(local);
    await wfc("build", "changelog.md", "--target", "github-actions", "-o", ".github/workflows/a.yml");
    expect(project.read(".github/workflows/a.yml")).toContain("workflow_dispatch");
  });

  test("builds for Temporal", async () => {
    const { project, wfc } = userOf(local);
    await wfc("build", "skill.md", "--target", "temporal", "-o", "worker");
    expect(project.read("worker/package.json")).toContain("@temporalio/worker");
    expect(project.read("worker/worker.mjs")).toContain("== zod ==");
  });

  test("starts a skill, and offers it to an agent", async () => {
    const { project, wfc } = userOf(local);
    await wfc("init", "--template", "changelog", "--name", "news");
    const client = new Client({ name: "test", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({ command: local, args: ["mcp"], env: project.env, cwd: project.dir }),
    );
    expect((await client.callTool({ name: "news", arguments: {} })).structuredContent.status).toBe("success");
  });

  test("has the manual, for a model that drafts a workflow", async () => {
    const { project, wfc } = userOf(local);
    const requests = await serveModel(project, () => ({ $status: 400 }));
    await expect(wfc("init", "--describe", "Greet me")).rejects.toThrow("not now");
    expect(requests[0].text).toContain("type=transform");
  });

  test("serves an editor", async () => {
    const { project } = userOf(local);
    const editor = await new Editor(project.dir, project.env, local).start();
    await editor.type("skill.md", FILES["skill.md"].replace("ask.rating", "ask.ratng"));
    expect((await editor.diagnostics("skill.md")).map(({ code }) => code)).toContain("unknown-field");
    expect(await editor.quit()).toBe(0);
  });

  test("is a library", async () => {
    const { project, node } = inProject();
    project.write("app.js", 'import { run } from "wfc"; console.log((await run("changelog.md")).status);');
    expect(await node("app.js")).toBe("success");
  });

  test("gives programs and declarations that the project's own TypeScript accepts", async () => {
    const { project, wfc, run } = inProject();
    await wfc("build", "skill.md", "-o", "app/program.ts");
    await wfc("build", "changelog.md", "-o", "app/script.mjs", "--dts");
    project.write(
      "app/main.ts",
      `import { check } from "wfc";
      import "wfc/extensions";
      import "wfc/flow";
      import "wfc/registry";
      import { run } from "./script.mjs";
      export const valid: boolean = (await check("skill.md")).valid;
      export const commits: number | undefined = (await run({ since: "v1" })).outputs?.commits;
      // @ts-expect-error
      await run({ since: 1 });`,
    );
    const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2023", types: ["node"] };
    project.write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["app"] }));
    expect(await run(join(modules(), "typescript", "bin", "tsc"))).toBe("");
  });
});
