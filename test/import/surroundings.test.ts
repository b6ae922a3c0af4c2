// What a conversion does about the files around a workflow, and about settings that only some formats have.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type FormatName, WRITERS } from "../../src/frontends/writers.js";
import { convertFile } from "../../src/pipeline/convert.js";
import { toolStep } from "../extensions/stand-in-server.js";
import { convert, converted, irOf } from "../support/converting.js";
import { Project, skill } from "../support/project.js";

const AGENT = "step work type=agent {\n  prompt: Work.\n}";

async function leftBehind(project: Project, file: string, to: FormatName, out: string): Promise<string[]> {
  const { text = "", diagnostics } = await convertFile(project.at(file), await WRITERS[to](), project.at(out));
  project.write(out, text);
  const found = diagnostics.list().filter(({ code }) => code === "left-behind");
  return found.map(({ message }) => message.replaceAll(`${project.dir}/`, ""));
}

describe("an output behind a linked folder", () => {
  const reading = skill("", `step work type=agent {\n  prompt: "{{ file('role.txt') }}"\n}`);
  const spec = 'version: "0.1.0"\ncli: ./bin/claude\nsteps: [{ id: a, type: agent, instruction: Work. }]';

  function linked(files: Record<string, string>): Project {
    const project = new Project({
      ...files,
      ".git/HEAD": "",
      "role.txt": "You work.",
      "bin/claude": "",
      "deep/er/still/.keep": "",
    });
    symlinkSync("deep/er/still", project.at("link"));
    return project;
  }

  test.each([
    ["runeflow", "skill.md", reading, "out.md"],
    ["flowai", "skill.md", reading, ".flowai-workflow/out/workflow.yaml"],
    ["relayflows", "in.flow.yaml", spec, "out.flow.yaml"],
  ] as const)("holds by both of its names: %s", async (to, file, text, out) => {
    const project = linked({ [file]: text });
    await converted(project, file, to, `link/${out}`);
    const ir = await irOf(project, `deep/er/still/${out}`);
    expect(JSON.stringify(ir)).toContain(to === "relayflows" ? '"./bin/claude"' : "You work.");
    expect(await irOf(project, `link/${out}`)).toEqual(ir);
  });

  test("is still read if its paths go by the link's name", async () => {
    const project = linked({});
    project.write("link/old.md", reading.replace("role.txt", "../role.txt"));
    expect(JSON.stringify(await irOf(project, "link/old.md"))).toContain("You work.");
  });
});

test.each([
  [
    "relayflows",
    "in.flow.yaml",
    `version: "0.1.0"
agents: { coder: { cli: codex, model: gpt-5 } }
steps:
  - { id: a, type: agent, agent: coder, instruction: Work., requirements: { network: true } }
  - { id: b, type: deterministic, command: ls, requirements: { execution: batch } }`,
    ["agents", "requirements"],
  ],
  [
    "runner",
    "in.json",
    '{ "steps": [{ "id": "a", "prompt": "Work.", "outputPath": "a.md", "executor": "claude" }] }',
    ["outputPath", "executor"],
  ],
] as const)("keys of %s that change no run are named once, and fail nothing", async (format, file, text, keys) => {
  const project = new Project({ [file]: text });
  const messages = keys.map((key) => `The result has no \`${key}\`, and runs the same without it.`);
  expect(await leftBehind(project, file, format, `out/${file}`)).toEqual(messages);
  expect(await irOf(project, `out/${file}`)).toEqual(await irOf(project, file));
});

describe.each([
  ["mcp_servers:\n  m: { command: node, args: [server.mjs] }", "MCP servers"],
  ["composio:\n  toolkits: [github]", "Composio settings"],
  ["secrets: [DEPLOY_TOKEN]", "secrets"],
])("%j", (frontmatter, name) => {
  const project = () => new Project({ "skill.md": skill(frontmatter, AGENT) });

  test("survives in Markdown", async () => {
    expect(await converted(project(), "skill.md", "runeflow", "out/skill.md")).toContain(frontmatter);
  });

  test.each([
    ["flowai", "out/workflow.yaml"],
    ["runner", "workflows/out.json"],
    ["relayflows", "out.flow.yaml"],
  ] as const)("is a loss in %s", async (to, out) => {
    const { text, losses } = await convert(project(), "skill.md", to, out);
    expect([text, losses.join()]).toEqual([undefined, expect.stringContaining(`The workflow's ${name}`)]);
  });
});

test("schemas of tools that the result will not find are named", async () => {
  const steps = toolStep("a", "mcp.m.add", "", "out: object") + toolStep("b", "shop.price", "", "out: object");
  const project = new Project({
    ".git/HEAD": "",
    "in/skill.md": skill("mcp_servers:\n  m: { command: node }", steps),
    "in/skill.tools.json": '{ "tools": [{ "name": "mcp.m.add" }] }',
    "in/registry/tools/shop.json": '{ "name": "shop.price" }',
  });
  expect(await leftBehind(project, "in/skill.md", "runeflow", "out.md")).toEqual([
    "The result will not find the schemas in `in/skill.tools.json`.",
    "The result will not find the schemas in `in/registry/tools`.",
  ]);
  project.write("in/copy.tools.json", project.read("in/skill.tools.json"));
  expect(await leftBehind(project, "in/skill.md", "runeflow", "in/copy.md")).toEqual([]);
});

test("a plain skill's guidance reaches its agent, in its place", async () => {
  const quoted = "```text\n:::guidance[quoted]\n```";
  const project = new Project({
    "SKILL.md": `First.\n\n:::guidance[tone]\nBe kind.\n:::\n\n${quoted}\n\n:::guidance[open]\nLast.\n`,
  });
  await converted(project, "SKILL.md", "runeflow", "out.md");
  const [prose] = (await irOf(project, "out.md")).steps[0].prompt.text;
  expect(prose).toMatch(/^First\..*Be kind\..*Last\./s);
  expect(prose).toContain(quoted);
});
