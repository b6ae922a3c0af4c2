import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, Project, skill, WFC } from "../support/project.js";
import { awaiting, cli, hangOnce, isAlive, log, until } from "../support/runs.js";

async function watching(project: Project, ...flags: string[]) {
  const child = project.start(WFC, "watch", "skill.md", ...flags);
  await until(() => child.text.stderr.includes("Watching"));
  const causes = () => Array.from(child.text.stderr.matchAll(/Running, (?:for )?(.*)\.$/gm), ([, cause]) => cause);
  const ended = (count: number) => until(() => child.text.stderr.match(/\] The run /g)?.length >= count);
  /** Makes a change, and waits for its run. Any change that was pending would be among that run's causes. */
  const change = async (file: string, edit = () => project.write(file, String(Math.random()))) => {
    edit();
    await until(
      () => causes().at(-1)?.includes(file) && /\] The run .*\n(.*Changed during.*\n)?$/.test(child.text.stderr),
    );
  };
  return { child, causes, ended, change };
}

const projectOf = (workflow: string, frontmatter = "") =>
  new Project({ "skill.md": skill(frontmatter, workflow), "src/a.js": "" });

describe("--on-change", () => {
  test("runs once for each burst of matching changes, with the script's flags", async () => {
    const project = projectOf("output { got: inputs.word }", "inputs:\n  word: string");
    const patterns = ["src/**/*.js", "!src/vendor", "later/on/*.txt"].flatMap((glob) => ["--on-change", glob]);
    const { child, causes, change } = await watching(project, ...patterns, "--word", "hi");
    expect(child.text.stderr).toContain("(1 file now)");
    for (const file of ["src/a.txt", "src/vendor/v.js", "src/.a.js", "src/node_modules/m.js"]) project.write(file, "");
    await change("src/new/b.js");
    await change("src/a.js", () => rmSync(project.at("src/a.js")));
    await change("later/on/c.txt");
    project.write("elsewhere/d.js", "");
    await change("src/moved/d.js", () => renameSync(project.at("elsewhere"), project.at("src/moved")));
    expect(causes()).toEqual(["src/new/b.js", "src/a.js", "later/on/c.txt", "src/moved/d.js"]);
    child.kill("SIGINT");
    expect(exits(0, await child.done).stdout.match(/"got": "hi"/g)).toHaveLength(4);
  });

  test.each([
    ["a program", cli("w", `sh -c 'date >> src/a.js; date >> src/gen.js; rm -f src/old.js'`)],
    ["a plain command", cli("w", "date >> src/a.js; date | tee -a 'src/gen.js'; rm -f src/old.js")],
    ["a command that goes through a link", cli("w", "date >> ../link/gen.js")],
    ["a tool", "step w type=tool {\n  tool: file.write\n  with: { path: src/gen.js, content: x, append: true }\n}"],
  ])("what %s of the run writes, and its journal, start no run", async (_, step) => {
    const project = projectOf(step);
    project.write("src/old.js", "");
    symlinkSync(project.at("src"), project.at("../link"));
    const { causes, change } = await watching(project, "--on-change", ".", "--runs-dir", "runs");
    await change("src/a.js");
    await change("last");
    expect(causes()).toEqual(["src/a.js", "last"]);
  });

  test.each([
    ["its commands cannot have made", awaiting("test -e go"), []],
    ["is not among its --writes", `sh -c 'date > src/gen.js'; ${awaiting("test -e go")}`, ["--writes", "src/gen.*"]],
  ])("a change during a run that %s starts one more, afterwards", async (_, command, flags) => {
    const project = projectOf(cli("slow", `echo start >> log; ${command}; echo end >> log`));
    const { causes, ended } = await watching(project, "--on-change", "src", ...flags);
    project.write("src/a.js", "1");
    await until(() => project.exists("log"));
    project.write("src/a.js", "22");
    project.write("go", "");
    await ended(2);
    expect([causes(), project.lines("log")]).toEqual([
      ["src/a.js", "src/a.js"],
      ["start", "end", "start", "end"],
    ]);
  });

  test("a change while a model answers starts another run", async () => {
    const project = projectOf("step ask type=llm {\n  prompt: Hello\n  schema: { ok: boolean }\n}", OPENAI);
    await serveModel(project, (_, count) => {
      if (count === 1) project.write("src/b.js", "");
      return { ok: true };
    });
    const { causes, ended } = await watching(project, "--on-change", "src/*.js");
    project.write("src/a.js", "1");
    await ended(2);
    expect(causes()).toEqual(["src/a.js", "src/b.js"]);
  });

  test("a failure or a broken workflow does not end the watch, and an edit is built", async () => {
    const project = projectOf(cli("work", "exit 7"));
    const { child, change } = await watching(project, "--on-change", "src");
    await change("src/1");
    project.edit("skill.md", "type=cli", "type=clu");
    await change("src/2");
    project.write("skill.md", skill("", log("mended")));
    rmSync(project.at("src"), { recursive: true });
    mkdirSync(project.at("src"));
    await change("src/", () => project.write("src/3", ""));
    await until(() => project.exists("log"));
    expect(child.text.stderr).toMatch(/has failed[\s\S]*error\[[\s\S]*has failed/);
  });
});

describe("--cron", () => {
  test("runs again and again, and skips what falls due during a run", async () => {
    const project = projectOf(cli("slow", `echo start >> log; ${awaiting("test -e go")}; echo end >> log`));
    const { child, ended } = await watching(project, "--cron", "* * * * * *");
    await until(() => child.text.stderr.includes("Skipped"));
    project.write("go", "");
    await ended(2);
    expect(project.lines("log").slice(0, 4)).toEqual(["start", "end", "start", "end"]);
  });

  test("names the next run in the given time zone", async () => {
    const { child } = await watching(projectOf(log("a")), "--cron", "30 9 1 JAN *", "--timezone", "Asia/Tokyo");
    expect(child.text.stderr).toMatch(/next run is at \d{4}-01-01 09:30:00/);
  });

  test("a signal stops the run and its processes, and leaves it to be resumed", async () => {
    const project = projectOf(hangOnce("hang"));
    const { child } = await watching(project, "--cron", "* * * * * *");
    await until(() => project.exists("hung"));
    child.kill("SIGTERM");
    expect(exits(143, await child.done).stderr).toContain("wfc run skill.md --resume");
    expect(isAlive(project)).toBe(false);
  });
});

test.each([
  [[], "Say when to run"],
  [["--cron", "0 25 * * *"], "field 2, the hour (0-23):\n  0 25 * * *\n    ^^ Invalid value"],
  [["--cron", "0 0 9 * * MUN"], "field 6, the day of the week"],
  [["--cron", "0 9:30 * * *"], "field 2"],
  [["--cron", "0 9 * *"], "has 4"],
  [["--cron", "@often"], "use @hourly"],
  [["--cron", "0 0 30 2 *"], "no time that is still to come"],
  [["--cron", "@daily", "--timezone", "Mars"], "no time zone Mars"],
  [["--on-change", "a.js", "b.js"], "Put a pattern in quotes"],
  [["--on-change", "src", "--wrod", "x"], "Did you mean --word?"],
  [["--on-change", "src"], "Bad inputs"],
  [["--on-change", "src", "--word", "x", "--run-id", "r"], "a new run each time"],
])("%j is refused at once", async (flags, message) => {
  const project = projectOf(log("a"), "inputs:\n  word: string");
  expect(exits(2, await project.wfc("watch", "skill.md", ...flags)).stderr).toContain(message);
});
