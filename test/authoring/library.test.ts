import { expect, test } from "vitest";
import { install, typeErrors } from "../support/compile.js";
import { outputsOf, Project, skill } from "../support/project.js";

const GREETING = skill("inputs:\n  who: string", 'output {\n  line: "Hello, {{ inputs.who }}"\n}');
const FILES = { "good.md": GREETING, "bad.md": GREETING.replace("inputs.who", "inputs.woh") };

/** Runs the body of a module that has imported the library, and gives what it returns. */
async function using(body: string) {
  const module = `import fs from "node:fs";
    import { build, check, convert, run } from "wfc";
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  const project = new Project({ ...FILES, "main.mjs": module });
  install(project);
  return { project, value: outputsOf(await project.start("main.mjs").done) };
}

test("check reports as the command does", async () => {
  const { project, value } = await using('return check(["good.md", "bad.md"]);');
  expect(value.issues).toMatchObject([{ file: "bad.md", severity: "error", help: expect.stringContaining("who") }]);
  expect(value).toEqual(JSON.parse((await project.wfc("check", "good.md", "bad.md", "--format", "json")).stdout));
});

test("build writes the command's bytes, and nothing on errors or when told not to", async () => {
  const { project, value } = await using(`return [
    (await build("good.md")).files.map(({ path }) => path),
    (await build("good.md", { output: "unwritten.mjs", write: false })).files.length,
    await build("bad.md").then(({ valid, files }) => [valid, files]),
    await build("good.md", { target: "scirpt" }).catch(({ message }) => message),
  ];`);
  expect(value).toEqual([["good.mjs"], 1, [false, []], "There is no target scirpt. Did you mean script?"]);
  await project.build("good.md");
  expect(project.read("good.mjs")).toBe(project.read("skill.mjs"));
  expect(["unwritten.mjs", "bad.mjs"].filter((name) => project.exists(name))).toEqual([]);
});

test("run sees an edit within one process, and rejects bad inputs and a workflow with errors", async () => {
  const { value } = await using(`
    const first = await run("good.md", { who: "Ada" }, { runId: "r1" });
    fs.writeFileSync("good.md", fs.readFileSync("good.md", "utf8").replace("Hello", "Bye"));
    const both = await Promise.all(["A", "B"].map((who) => run("good.md", { who })));
    return [
      first,
      both.map(({ outputs }) => outputs.line),
      await run("good.md", {}).catch(({ name }) => name),
      await run("bad.md", { who: "Ada" }).catch(({ name, issues }) => [name, issues.length]),
    ];`);
  expect(value).toEqual([
    { run_id: "r1", status: "success", outputs: { line: "Hello, Ada" } },
    ["Bye, A", "Bye, B"],
    "Refusal",
    ["InvalidWorkflow", 1],
  ]);
});

test("convert gives the text, or what would be lost", async () => {
  const { value } = await using('return [await convert("good.md"), await convert("good.md", { to: "runner" })];');
  expect(value[0].text).toContain("Hello, {{ inputs.who }}");
  expect(value[1]).toMatchObject({
    valid: false,
    issues: expect.arrayContaining([expect.objectContaining({ code: "cannot-convert" })]),
  });
  expect(value[1].text).toBeUndefined();
});

test("the declarations type a caller's code", async () => {
  const project = new Project({
    "main.ts": `import { check, run } from "wfc";
      const { outputs } = await run<{ line: string }>("good.md", { who: "Ada" }, { runId: "r1" });
      export const line: number | undefined = outputs?.line;
      export const lines: number[] = (await check("good.md")).issues.map(({ line }) => line);`,
  });
  expect((await typeErrors(project)).trim().split("\n")[0]).toMatch(
    /^main\.ts\(3,.*'string \| undefined' is not assignable/,
  );
});

test("a misspelt option of run starts nothing", async () => {
  const { project, value } = await using('return run("good.md", { who: "a" }, { runID: "r1" }).catch(String);');
  expect(value).toContain("There is no option runID. Did you mean runId?");
  expect(project.exists(".wfc")).toBe(false);
});
