import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { compile, compiled } from "../support/compile.js";
import { OPENAI } from "../support/model-server.js";
import { exits, Project } from "../support/project.js";

const licenceOf = (name: string) => readFileSync(inPackage("node_modules", name, "LICENSE"), "utf8").trim();
const noticesIn = (script: string) => script.slice(script.lastIndexOf("/*! wfc's runtime"));

test("a script without others' code has one line of notice", async () => {
  const script = (await compiled("", 'step a type=cli { command: "true" }')).read("skill.mjs");
  expect(noticesIn(script)).toBe("/*! wfc's runtime: Copyright (c) the wfc authors, under the MIT licence. */\n");
});

test("a script has the licence of each package in it, once, and of no other", async () => {
  const project = await compiled(OPENAI, 'step a type=llm {\n  prompt: "Hi"\n  schema: { word: string }\n}');
  const notices = noticesIn(project.read("skill.mjs"));
  for (const name of ["ai", "zod"]) expect(notices.split(licenceOf(name)), name).toHaveLength(2);
  expect(notices).toContain("@ai-sdk/openai");
  expect(notices).not.toMatch(/anthropic|node_modules/);
});

test("the author's packages keep theirs too, and a licence stays a comment", async () => {
  const project = new Project({
    "a.flow.ts": `import { flow } from "@relayflows/surface";
      import { one } from "@us/one";
      import { two } from "two";
      export default flow("a", async (f) => { await f.run(one + two); f.done("success"); });`,
    "node_modules/@us/one/index.js": 'exports.one = "tr";',
    "node_modules/@us/one/index.d.ts": "export const one: string;",
    "node_modules/@us/one/Licence.md": "Ours.\r\n*/ process.exit(9) /*\r\n",
    "node_modules/@us/one/license.js": "// No notice.",
    "node_modules/two/package.json": '{ "license": "ISC" }',
    "node_modules/two/index.js": 'exports.two = "ue";',
    "node_modules/two/index.d.ts": "export const two: string;",
  });
  await compile(project, "a.flow.ts");
  expect(noticesIn(project.read("skill.mjs"))).toContain(
    "== @us/one ==\n\nOurs.\n* / process.exit(9) /*\n\n== two ==\n\nLicense: ISC\n",
  );
  exits(0, await project.run());
});

test("dist has the licences of the libraries in the compiler", () => {
  const notices = readFileSync(inPackage("dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["commander", "yaml", "prettier", "ts-morph"]) expect(notices).toContain(licenceOf(name));
});
