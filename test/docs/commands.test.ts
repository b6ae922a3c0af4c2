// Follows each page from top to bottom, as a reader would, in a project that `SCENES` sets up for it.
// Each line of an `sh` fence is a command, and so is each line after `$ `, whose output must have the lines below it.
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { execa } from "execa";
import type { Code } from "mdast";
import { expect, onTestFinished, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { standIn } from "../agents/stand-in.js";
import { install } from "../support/compile.js";
import { serve, serveModel } from "../support/model-server.js";
import { Project, WFC } from "../support/project.js";
import { fencesOf, isWorkflow, PAGES, textOf } from "./pages.js";
import { PASSED_OVER, SCENES, type Scene } from "./scenes.js";

interface Step {
  command: string;
  prints?: string;
}

/** The entries whose key occurs in `text`. */
const matching = <T>(entries: Record<string, T> = {}, text: string) =>
  Object.entries(entries).flatMap(([part, value]) => (text.includes(part) ? [value] : []));

function stepsOf(fence: Code, scene: Scene): Step[] {
  const { lang, value } = fence;
  if (value.startsWith("$ ")) {
    return Array.from(value.matchAll(/^\$ (.*)((?:\n(?!\$ ).*)*)/gm), ([, command, prints]) => ({ command, prints }));
  }
  if (/^(sh|bash|shell|console)$/.test(lang)) return value.split("\n").map((command) => ({ command }));
  const [printer] = matching(scene.printedBy, value);
  if (printer) return [{ command: printer, prints: value }];
  if (/^error\[/.test(value)) return [{ command: `wfc check ${/--> (.+?):/.exec(value)[1]}`, prints: value }];
  const [listing] = matching(scene.listings, value);
  if (listing) return [{ command: listing.tryWith }];
  const needsTrying = /^[jt]s$/.test(lang) ? !isWorkflow(fence) : /^(wfc|node) /m.test(value);
  return needsTrying
    ? [{ command: `echo "Nothing tries the fence at line ${fence.position.start.line}."; false` }]
    : [];
}

/** What is left of a line to run. */
function runnable(line: string): string {
  const [command] = line.split(/(?:^|\s+)# /);
  return command
    .split(" && ")
    .filter((part) => !PASSED_OVER.some((pattern) => pattern.test(part)))
    .join(" && ");
}

/** The simplest value of a JSON Schema. */
function sampleOf(schema): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return sampleOf(schema.anyOf[0]);
  if (schema.type === "array") return [sampleOf(schema.items)];
  if (schema.type !== "object") return { string: "Quick", boolean: true }[schema.type] ?? 1;
  return Object.fromEntries(Object.entries(schema.properties).map(([key, field]) => [key, sampleOf(field)]));
}

/** A repository with a remote, the page's files, wfc, a model and agents. */
async function setUp(page: string, scene: Scene, swap: (text: string) => string): Promise<Project> {
  const project = new Project({ ".gitignore": "node_modules\n.wfc\n", ...scene.files });
  cpSync(inPackage("examples"), project.at("examples"), { recursive: true });
  if (scene.copy) cpSync(inPackage(scene.copy), project.dir, { recursive: true });
  const fences = fencesOf(page);
  // The page's own workflow has the name by which its commands build it.
  const [workflow, name] = [fences.find(isWorkflow), /^(?:\$ )?(?:npx )?wfc build (\S+)/m.exec(textOf(page))?.[1]];
  if (workflow && name) project.write(name, `${workflow.value}\n`);
  for (const { value } of fences)
    for (const { file } of matching(scene.listings, value)) project.write(file, swap(value));

  install(project);
  const programs = { wfc: `exec node "${WFC}" "$@"`, ...scene.programs };
  for (const [program, script] of Object.entries(programs)) project.install(program, `#!/bin/sh\n${script}\n`);
  standIn(project, scene.turns ?? [""]);
  const requests = await serveModel(
    project,
    (_, count) => scene.replies?.[count - 1] ?? sampleOf(requests[count - 1].response_format.json_schema.schema),
  );
  project.env.LOOPBACK = await serve((_, response) => response.end("{}"));
  Object.assign(project.env, scene.env);

  project.commit("Start");
  project.git("init", "-q", "--bare", "../remote.git");
  project.git("remote", "add", "origin", "../remote.git");
  project.git("push", "-qu", "origin", "main");
  return project;
}

async function shell(project: Project, cwd: string, command: string) {
  const isWatch = command.startsWith("wfc watch");
  const options = { cwd, env: project.env, extendEnv: false, stdin: "ignore", all: true, reject: false } as const;
  const child = execa("sh", ["-c", isWatch ? `exec ${command}` : command], options);
  onTestFinished(() => void child.kill("SIGKILL"));
  if (isWatch) child.stderr.on("data", (chunk) => String(chunk).includes("Watching") && child.kill("SIGINT"));
  return await child;
}

/** Puts the line that a diagnostic quotes into its file, and gives the function that takes it out again. */
function makeMistake(project: Project, prints: string): () => void {
  const [, file, number, line] = /--> (.+?):(\d+):\d+\n.*\n *\2 \| (.*)/.exec(prints) ?? [];
  if (!file) return () => {};
  const right = project.read(file);
  const lines = right.split("\n");
  project.write(file, lines.with(number - 1, line).join("\n"));
  return () => project.write(file, right);
}

/** Lines of output without what varies: times, figures, IDs and spacing. `…` ends a line early. */
const steady = (text: string) =>
  text
    .replace(/\b[\d.]+ m?s\b|\brun_\d\w+|\b[\da-f]{12}\b|\d+/g, "0")
    .split("\n")
    .map((line) => line.replace(/(\/\/ )?….*/, "").replace(/\s+/g, ""))
    .filter(Boolean);

function expectedCode({ command, prints = "" }: Step): number {
  const said = /\bexits (?:with )?(\d+)/.exec(command);
  if (said) return Number(said[1]);
  if (/^error\[/m.test(prints)) return 1;
  return /^error:/m.test(prints) ? 2 : 0;
}

const walks = PAGES.map((page) => {
  const scene = SCENES[page] ?? {};
  const steps = fencesOf(page).flatMap((fence) => stepsOf(fence, scene));
  return { page, scene, steps: steps.filter(({ command }) => runnable(command)) };
}).filter(({ steps }) => steps.length > 0);

test.each(Object.entries(SCENES))("%s has the fences that its scene names", (page, { listings, printedBy }) => {
  const fences = fencesOf(page).map(({ value }) => value);
  const parts = Object.keys({ ...listings, ...printedBy });
  expect(parts.filter((part) => !fences.some((fence) => fence.includes(part)))).toEqual([]);
});

test.each(walks)("$page can be followed", async ({ page, scene, steps }) => {
  const swap = (text: string) =>
    Object.entries(scene.swap ?? {}).reduce((swapped, [from, to]) => swapped.replaceAll(from, () => to), text);
  const project = await setUp(page, scene, swap);
  let cwd = project.dir;
  for (const step of steps) {
    const { command, prints = "" } = step;
    for (const preparation of matching(scene.before, command)) {
      const { exitCode, all } = await shell(project, cwd, preparation);
      expect(exitCode, `${preparation}\n${all}`).toBe(0);
    }
    const line = swap(runnable(command));
    expect(line, "An address in a command must be swapped for the test's own.").not.toMatch(/https?:/);
    const mend = makeMistake(project, prints);
    const { exitCode, all } = await shell(project, cwd, line);
    mend();
    expect(exitCode, `${command}\n${all}`).toBe(expectedCode(step));
    const printed = steady(all).join("");
    const missing = steady(prints).filter((shown) => !printed.includes(shown));
    expect(missing, `${command}\n${all}`).toEqual([]);
    cwd = resolve(cwd, /^cd (\S+)/.exec(line)?.[1] ?? ".");
  }
});
