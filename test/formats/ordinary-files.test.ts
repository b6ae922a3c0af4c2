// Files as people and their editors save them: the same result, or a message that names the cause.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { SERVER, toolStep } from "../extensions/stand-in-server.js";
import { compile, compiled } from "../support/compile.js";
import { irOf } from "../support/converting.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { cli } from "../support/runs.js";

const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const powerShell = (text: string) => Buffer.from(windows(text), "utf16le");
const untidyJson = (value: unknown) => windows(JSON.stringify(value, null, "\t").replaceAll("\n", "  \n"));

async function findingsIn(files: Record<string, string | Uint8Array>, runtime?: string): Promise<string> {
  const project = new Project(files);
  const options = { runtime: runtime && project.at(runtime) };
  const { diagnostics } = await checkFile(project.at(Object.keys(files)[0]), options);
  return diagnostics
    .list()
    .map(({ message, help }) => `${message} ${help}`)
    .join("\n");
}

describe.each([
  "review-diff.md",
  "flowai/.flowai-workflow/fix-bug/workflow.yaml",
  "runner/workflows/changelog.json",
  "relayflows/repair.flow.yaml",
])("the example %s", (file) => {
  const names = readdirSync(inPackage("examples"), { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(inPackage("examples", name)).isFile(),
  );
  const text = readFileSync(inPackage("examples", file), "utf8");
  const saved = (save = (same: string) => same, folder = ".") =>
    new Project(
      Object.fromEntries(
        names.map((name) => [`${folder}/${name}`, save(readFileSync(inPackage("examples", name), "utf8"))]),
      ),
    );
  const rooted = (project: Project) => {
    project.write(".git/HEAD", "");
    return project;
  };

  test("is the same with a byte order mark and CRLF, in a folder of any name", async () => {
    const found = await irOf(saved(windows, "Mes tâches 報告"), `Mes tâches 報告/${file}`);
    expect(found).toEqual(await irOf(saved(), file));
  });

  test("is the same with an upper-case extension and no final line break", async () => {
    const [project, upper] = [rooted(saved()), file.replace(/\.\w+$/, (extension) => extension.toUpperCase())];
    project.write(upper, text.trimEnd());
    expect(await irOf(project, upper)).toEqual(await irOf(project, file));
  });

  test("is refused in UTF-16", async () => {
    expect(await findingsIn({ [file]: powerShell(text) })).toContain("it is not UTF-8 text");
  });
});

test("a project that was saved on Windows, with names in any script, goes through every command", async () => {
  const steps = `${cli("étape", "printf %s {{ inputs.prénom }}")}${toolStep("報告", "shop.price")}${toolStep("योग", "mcp.m.add", "", "with: { a: 1, b: 2 }")}
output { who: steps.étape.stdout, price: steps.報告.price, sum: steps.योग.sum }`;
  const frontmatter = "inputs:\n  prénom: string\nmcp_servers:\n  m: { command: node, args: [server.mjs] }";
  const file = ".runeflow/skills/Résumé 1.MD";
  const price = { type: "object", properties: { price: { type: "number" } }, required: ["price"] };
  const project = new Project({
    [file]: windows(
      skill(frontmatter, steps)
        .replace(/^( {2})+/gm, (blanks) => "\t".repeat(blanks.length / 2))
        .replaceAll("\n", " \n"),
    ),
    ".runeflow/skills/._Résumé 1.MD": Uint8Array.of(0, 5, 22, 7),
    "registry/tools/Shop.JSON": untidyJson({ name: "shop.price", outputSchema: price }),
    "mön runtime.mjs": windows('export default {\n\ttools: { "shop.price": () => ({ price: 4 }) },\n};'),
    "mes données.JSON": untidyJson({ prénom: "Zoë" }),
    "server.mjs": SERVER,
  });
  const resave = (name: string, as = name) => project.write(as, untidyJson(JSON.parse(project.read(name))));
  const says = async (...args: string[]) => {
    const { stdout, stderr } = exits(0, await project.wfc(...args));
    return stdout + stderr;
  };
  const flags = ["--runtime", "mön runtime.mjs", "--input", "@mes données.JSON"];

  await says("tools", "sync", file, ...flags.slice(0, 2));
  resave(".runeflow/skills/Résumé 1.tools.json");
  expect(await says("check", ".runeflow", ...flags.slice(0, 2))).toContain("No problems in 1 workflow.");
  const run = await project.wfc("run", file, ...flags, "--record-fixture", "recorded.json");
  expect(outputsOf(run)).toEqual({ who: "Zoë", price: 4, sum: 3 });
  resave("recorded.json", "fixtures/Première.JSON");
  project.write("fixtures/._Première.JSON", Uint8Array.of(0, 5, 22, 7));
  expect(await says("test", file, "--fixture", "fixtures", ...flags.slice(0, 2))).toContain("1 fixture passed");
  expect(await says("dryrun", file, ...flags)).toContain("Zoë");
  expect(await says("graph", file)).toContain("報告");
  expect(await says("skills", "list")).toMatch(/^sample +prénom\s*$/m);
  expect(await says("import", file)).toContain("step योग");
});

describe("a script", () => {
  const withSecrets = () =>
    compiled("secrets: [A, B]\ninputs:\n  who?: string", cli("show", `printf '[%s]' "$A" "$B" > seen`));

  test("reads .env whatever blanks stand around its lines", async () => {
    const project = await withSecrets();
    for (const [text, seen] of [
      [windows("A=one \nB=two"), "[one][two]"],
      ["A=one\n  \n# It's B=\"\nB=two\n", "[one][two]"],
      [windows("\tA=one\t\n\t\n\texport B = two\n\t# B=three"), "[one][two]"],
      ["A=\"one \n\t# kept\"\t\nB='\ttwo '", "[one \n\t# kept][\ttwo ]"],
    ]) {
      project.write(".env", text);
      exits(0, await project.run());
      expect(project.read("seen"), JSON.stringify(text)).toBe(seen);
    }
  });

  test("names a file that is not UTF-8, and one that lacks its @", async () => {
    const project = await withSecrets();
    project.write("in.json", powerShell("{}"));
    const refusal = async (...args: string[]) => exits(2, await project.run(...args)).stderr;
    expect(await refusal("--input", "@in.json")).toContain("--input @in.json cannot be read: it is not UTF-8 text");
    expect(await refusal("--input", "in.json")).toContain("write @in.json");
    project.write(".env", powerShell("A=one\nB=two\n"));
    expect(await refusal()).toContain("Cannot read .env: it is not UTF-8 text");
  });

  test("checks a document that was saved on Windows, and misses one in UTF-16", async () => {
    const document = "---\nverdict: PASS \n---\n# Résumé \n";
    const check = "verify: [{ artifact: { path: out.md, sections: [Résumé], fields: [verdict] } }]";
    const project = await compiled("", cli("write", "true", "", check), { "out.md": windows(document) });
    exits(0, await project.run());
    project.write("out.md", powerShell(document));
    expect(exits(1, await project.run()).stderr).toContain("out.md is not UTF-8 text");
  });
});

const FLOW = `import { flow } from "@relayflows/surface";
import { word } from "./word.ts";
export default flow("greet", async (f) => {
\tconsole.log(await f.run(\`printf '%s\\\\n' \${word}\n\`));
\tf.done("success");
});`;
const SPEC = 'version: "0.1.0"\nsteps:\n  - id: a\n    type: deterministic\n    command: echo\n';

test("a TypeScript flow that was saved on Windows runs, with the flags of its own tool", async () => {
  const project = new Project({ "é a.flow.ts": windows(FLOW), "word.ts": windows('export const word = "été";\n') });
  await compile(project, "é a.flow.ts");
  expect(exits(0, await project.run("--local-agent", "--input", "{}")).stdout).toContain("été\n");
});

test.each<[string, Record<string, string | Uint8Array>, string?]>([
  ["Indent with spaces", { "a.flow.yaml": SPEC.replaceAll("\n  ", "\n\t") }],
  ["has a no-break space", { "a.flow.yaml": SPEC.replace("type: ", "type:\u00a0") }],
  ["A blank follows this backslash", { "a.md": skill("", cli("a", "echo a \\  \n    b")) }],
  [
    "has CRLF line ends",
    {
      ".flowai-workflow/a/workflow.yaml":
        'name: a\nversion: "1"\ndefaults: { on_failure_script: f.sh }\nnodes: { a: { type: merge, label: A } }',
      "f.sh": "#!/bin/sh\r\necho failed\r\n",
    },
  ],
  ["only in lower case", { "A.FLOW.TS": FLOW }],
  ["`word.ts` is not UTF-8 text", { "a.flow.ts": FLOW, "word.ts": powerShell("export const word = 1;") }],
  [
    "Write the extension in lower case",
    { "a.md": skill("", cli("a", "echo")), "R.MJS": "export default {};" },
    "R.MJS",
  ],
  ["it is not UTF-8 text", { "a.md": skill("", cli("a", "echo")), "r.mjs": powerShell("export default {};") }, "r.mjs"],
  ["it is not UTF-8 text", { "a.md": skill("", toolStep("a", "x.y")), "registry/tools/x.json": powerShell("{}") }],
  ["it is not UTF-8 text", { "a.md": skill("", toolStep("a", "x.y")), "a.tools.json": powerShell("{}") }],
])("%# is told: %s", async (cause, files, runtime) => {
  expect(await findingsIn(files, runtime)).toContain(cause);
});

test("a backslash that is meant for its blank draws nothing", async () => {
  const command = "echo a\\ b \\\n    'c \\ \n    d' \\\\ \n    echo \\ ";
  expect(await findingsIn({ "a.md": skill("", cli("a", command)) })).toBe("");
});

test("an output gets a name that Node runs, and that no other workflow's has", async () => {
  const project = new Project({ "Résumé.md": skill("", cli("a", "echo")), "報告.md": skill("", cli("a", "echo")) });
  expect(exits(2, await project.wfc("build", "報告.md", "-o", "OUT.MJS")).stderr).toContain("in lower case");
  expect(exits(2, await project.wfc("build", "報告.md", "--target", "github-actions")).stderr).toContain("with -o");
  exits(0, await project.wfc("build", "Résumé.md", "--target", "github-actions"));
  expect(project.exists(".github/workflows/Resume.yml")).toBe(true);
});

test("a workflow's bare name is answered with its path", async () => {
  const project = new Project({ "workflows/release.json": "{}" });
  expect(exits(1, await project.wfc("run", "release")).stderr).toContain("Did you mean `workflows/release.json`?");
});
