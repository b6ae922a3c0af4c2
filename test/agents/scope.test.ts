import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { declare } from "../support/checking.js";
import { exits, outputsOf, type Project } from "../support/project.js";
import { awaiting, r1 } from "../support/runs.js";
import { agent, callsOf, withAgent } from "./stand-in.js";

const FILES = { "src/a.js": "a\n", "notes.txt": "mine\n", "old.txt": "old\n", ".gitignore": "*.log\n" };
const scoped = (...keys: string[]) => agent("a", "allowed_paths: [src/]", ...keys);

async function straysOf(project: Project): Promise<string | undefined> {
  const { error } = JSON.parse(exits(1, await r1(project, "--json")).stdout);
  return /must be undone: (.*)\nThe agent said/s.exec(error.message)?.[1];
}

test("changes outside the allowed paths are named, however they were made, and are not reverted", async () => {
  const turn = `echo b >> src/a.js; rm old.txt; chmod +x notes.txt; ln -s src link; touch ignored.log
    touch committed gone; git add committed gone; git commit -qm x; rm gone`;
  const project = await withAgent(scoped(), [turn], { files: FILES });
  expect(await straysOf(project)).toBe("committed, link, notes.txt, old.txt, gone");
  expect(project.exists("old.txt")).toBe(false);
});

test("odd names are matched as they are", async () => {
  const turn = `mkdir -p 'app/(auth)/[id]'; touch 'app/(auth)/[id]/p' src/.env 'src/a
b' 'src/é "q" \\*' ':(top) x' "$(printf 'caf\\351')"`;
  const project = await withAgent(agent("a", 'allowed_paths: ["src/**", "app/(auth)/[id]/*"]'), [turn], {
    files: FILES,
  });
  expect(await straysOf(project)).toMatch(/^:\(top\) x, caf.$/);
});

test("the user's pending work is not the agent's, even if it commits that, until it edits it", async () => {
  const turns = ["touch src/b.js; git add -A; git commit -qm all", "echo theirs >> draft.txt"];
  const project = await withAgent(scoped() + agent("b", "allowed_paths: []"), turns, { files: FILES });
  project.write("notes.txt", "edited\n");
  project.write("draft.txt", "draft\n");
  expect(await straysOf(project)).toBe("draft.txt");
  expect(callsOf(project)).toHaveLength(2);
});

test("patterns start from the step's folder, and do not reach out of it", async () => {
  const project = await withAgent(agent("a", "cwd: src", 'allowed_paths: ["**"]'), ["touch in ../out"], {
    files: FILES,
  });
  expect(await straysOf(project)).toBe("../out");
});

test.each([
  ["outside git", false],
  ["before the first commit", "unborn"],
] as const)("it holds %s", async (_, git) => {
  const project = await withAgent(scoped(), ["touch src/b.js; echo x >> notes.txt"], { files: FILES, git });
  expect(await straysOf(project)).toBe("notes.txt");
  expect(project.exists(".git")).toBe(Boolean(git));
});

test("it holds in a folder that git ignores, and sees into a nested repository", async () => {
  const project = await withAgent(scoped("cwd: work.log"), ["touch stray; echo x > lib/file"], { files: FILES });
  project.write("work.log/lib/file", "");
  project.git("-C", "work.log/lib", "init", "-q");
  expect(await straysOf(project)).toBe("lib, stray");
});

test("an agent that undoes its stray passes, whatever the check's own command wrote", async () => {
  const step = scoped("continuations: 1", "verify: [{ command: touch coverage }]");
  const project = await withAgent(`${step}output { files: steps.a.artifacts }`, ["touch stray src/b.js", "rm stray"], {
    files: FILES,
  });
  expect(outputsOf(await r1(project))).toEqual({ files: ["src/b.js"] });
});

test("neither a retry nor a resume forgives a stray, and the user may clear it away", async () => {
  const project = await withAgent(scoped("retry: 1"), ["touch stray", ""], { files: FILES });
  expect(await straysOf(project)).toBe("stray");
  project.write("notes.txt", "edited meanwhile\n");
  expect(await straysOf(project)).toBe("stray");
  rmSync(project.at("stray"));
  exits(0, await r1(project));
  expect(project.exists("stray")).toBe(false);
});

test("committed_paths must be committed", async () => {
  const project = await withAgent(
    agent("a", 'committed_paths: ["*.txt"]'),
    ["echo x >> notes.txt", "git commit -qam x"],
    {
      files: FILES,
    },
  );
  expect(exits(1, await r1(project)).stderr).toContain("committed when the agent ends: notes.txt");
  exits(0, await r1(project));
});

const both = (a: string[], b: string[]) =>
  declare("parallel both", "steps: [a, b]") + agent("a", "env: { ME: a }", ...a) + agent("b", "env: { ME: b }", ...b);

test("agents with allowed paths take turns, and none is blamed for the other's work", async () => {
  const steps = both(["allowed_paths: [a]", "retry: 1", "verify: [{ file_exists: b }]"], ["allowed_paths: [b]"]);
  const project = await withAgent(steps, ["touch $ME"]);
  exits(0, await r1(project));
  expect(callsOf(project).map(({ env }) => env.ME)).toEqual(["a", "b", "a"]);
});

test("other agents work side by side, unless they are exclusive", async () => {
  exits(0, await r1(await withAgent(both([], []), [`touch $ME; ${awaiting("test -e a -a -e b")}`])));
  const alone = "mkdir $ROOT/busy || exit 1; sleep 0.1; rm -r $ROOT/busy";
  const steps = both(["cwd: x", "exclusive: [db]"], ["cwd: y", "exclusive: [db]"]);
  exits(0, await r1(await withAgent(steps, [alone], { files: { "x/f": "", "y/f": "" } })));
});

test("ignored settings are held to the allowed paths, through a retry, and what builds leave is not", async () => {
  const files = { ...FILES, ".gitignore": ".env*\n*.pem\n*.log\nout/\n" };
  const turn = "echo B=2 > .env; rm id.pem; mkdir new out; touch new/.env.local src/.env out/.env build.log";
  const project = await withAgent(scoped("retry: 1"), [turn, ""], { files });
  for (const name of [".env", "id.pem", ".env.test"]) project.write(name, "A=1\n");
  expect(await straysOf(project)).toBe(".env, id.pem, new/.env.local");
  for (const name of [".env", "id.pem"]) project.write(name, "A=1\n");
  rmSync(project.at("new"), { recursive: true });
  exits(0, await r1(project));
});

test("a link cannot take an agent out of the run's folder", async () => {
  const steps = agent("a") + agent("b", "cwd: inner") + agent("c", "cwd: outer");
  const project = await withAgent(steps, ["ln -s src inner; ln -s ../home outer", ""], { files: FILES });
  expect(exits(1, await r1(project)).stderr).toContain("The folder outer is outside");
  expect(callsOf(project)).toHaveLength(2);
});

test("pending work is read once while it stays as it is, and an edit that hides its time is still seen", async () => {
  const hidden = 'cp -p draft.txt "$ROOT/was"; echo DRAFT > draft.txt; touch -r "$ROOT/was" draft.txt';
  const steps = scoped() + agent("b", "allowed_paths: [src/]");
  const project = await withAgent(steps, ["true", hidden], { files: FILES });
  project.git("config", "filter.count.clean", 'tee -a "$ROOT/reads"');
  project.write(".git/info/attributes", "draft.txt filter=count\n");
  project.write("draft.txt", "draft\n");
  expect(await straysOf(project)).toBe("draft.txt");
  expect(project.lines("../reads").filter((line) => line === "draft")).toHaveLength(1);
});
