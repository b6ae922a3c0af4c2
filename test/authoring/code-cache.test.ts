import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exits, outputsOf, Project, skill, WFC } from "../support/project.js";

const SKILL = { "skill.md": skill("", 'step a type=cli { command: "true" }') };

/** To a code cache, another flag is as much another V8 as another version is. */
const checkUnderOtherV8 = async (project: Project) =>
  exits(0, await project.start("--no-opt", WFC, "check", "skill.md").done);

function cachesOf(project: Project): Record<string, number> {
  const home = project.at("../home");
  const files = readdirSync(home, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".chunk.cache"),
  );
  return Object.fromEntries(files.map((name) => [join(home, name), statSync(join(home, name)).ctimeMs]));
}

test("the Node that built wfc writes no code cache", async () => {
  const project = new Project(SKILL);
  exits(0, await project.wfc("check", "skill.md"));
  expect(cachesOf(project)).toEqual({});
});

test("another writes its own once, and again if one is damaged", async () => {
  const project = new Project(SKILL);
  await checkUnderOtherV8(project);
  const first = cachesOf(project);
  await checkUnderOtherV8(project);
  expect(cachesOf(project)).toEqual(first);

  const [damaged] = Object.keys(first);
  writeFileSync(damaged, "");
  await checkUnderOtherV8(project);
  expect(statSync(damaged).size).toBeGreaterThan(0);
});

test("a cache folder that cannot be made is no error", async () => {
  const project = new Project(SKILL);
  project.env.XDG_CACHE_HOME = project.at("skill.md");
  expect((await checkUnderOtherV8(project)).stderr).toBe((await project.wfc("check", "skill.md")).stderr);
});

test("after the optimiser's rest, V8 takes the same caches as before", async () => {
  const steps = Array.from({ length: 600 }, (_, n) => `step s${n} type=transform { expr: "${n}" }`);
  const project = new Project({
    "skill.md": skill("", steps.join("\n")),
    "spy.cjs": `const v8 = require("node:v8"), set = v8.setFlagsFromString, tag = v8.cachedDataVersionTag(), flags = new Set();
      v8.setFlagsFromString = (flag) => { flags.add(flag); set(flag); };
      process.on("exit", () => console.log(JSON.stringify({ flags: [...flags], isSame: tag === v8.cachedDataVersionTag() })));
      process.uptime = () => 0;`,
  });
  project.env.NODE_OPTIONS = "--require ./spy.cjs";
  expect(outputsOf(await project.wfc("build", "skill.md", "-o", "skill.mjs"))).toEqual({
    flags: ["--turbo-filter=-*", "--turbo-filter=*"],
    isSame: true,
  });
});
