import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { built, outputsOf, type Project } from "../support/project.js";
import { awaiting, cli, gate, hangOnce, isAlive, r1, recordsOf, until, waitingAt } from "../support/runs.js";

const SCRIPT = "/usr/bin/script";
const [CTRL_C, CTRL_D] = ["\x03", "\x04"];

/** Runs `r1` on a pseudo-terminal, which util-linux's `script` provides. */
function onTerminal(p: Project) {
  const env = { ...p.env, TERM: "xterm", NO_COLOR: "1" };
  const child = spawn(SCRIPT, ["-qec", "exec node skill.mjs --run-id r1", "/dev/null"], { cwd: p.dir, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  let unread = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    unread += chunk;
  });
  return {
    exitCode: once(child, "close").then(([code]) => code),
    close: () => child.kill("SIGKILL"),
    /** Waits for `pattern` to be shown, and then types `keys`. */
    async see(pattern: RegExp, keys = "") {
      await expect.poll(() => unread, { timeout: 30_000 }).toMatch(pattern);
      unread = unread.replace(new RegExp(`[^]*?${pattern.source}`), "");
      child.stdin.write(keys);
    },
  };
}

describe.runIf(process.platform === "linux" && existsSync(SCRIPT))("on a terminal", () => {
  test("parallel gates are asked one at a time, each until its answer fits", async () => {
    const gates = [
      gate("pick", "choices: [red, green]"),
      gate("usual", "default: fine"),
      gate("form", "schema: { count: integer }"),
    ];
    const p = await built(
      "",
      `parallel all { steps: [pick, usual, form] }\n${gates.join("")}output { all: steps.all.results }`,
    );
    const terminal = onTerminal(p);
    await terminal.see(/2\. green[\s\S]*> /, "7\r");
    await terminal.see(/not one of red, green[\s\S]*> /, "2\r");
    await terminal.see(/✓ pick[\s\S]*\(fine\) > /, "\r");
    await terminal.see(/"count": …[\s\S]*> /, '{"count": 2}\r');
    expect(await terminal.exitCode).toBe(0);
    expect(outputsOf(await r1(p)).all).toEqual([{ answer: "green" }, { answer: "fine" }, { answer: { count: 2 } }]);
  });

  test("Ctrl-C stops the run and Ctrl-D makes it wait, and neither takes a default", async () => {
    const p = await built("", gate("gate", "default: fine"));
    for (const [keys, code] of [
      [CTRL_C, 130],
      [CTRL_D, 3],
    ] as const) {
      const terminal = onTerminal(p);
      await terminal.see(/> /, keys);
      expect(await terminal.exitCode).toBe(code);
    }
  });

  test("closing the terminal ends the commands, and does not fail a gate", async () => {
    const p = await built(
      "",
      `parallel all { steps: [gate, work] }\n${gate("gate", "allow_failure: true")}${hangOnce("work")}`,
    );
    const terminal = onTerminal(p);
    await terminal.see(/> /);
    await until(() => p.exists("hung"));
    terminal.close();
    await until(() => recordsOf(p).at(-1).type === "end");
    expect(isAlive(p)).toBe(false);
    expect(waitingAt(await r1(p, "--json"))).toEqual(["gate"]);
  });

  test("a fan-out shows a bar while it runs", async () => {
    const p = await built(
      "const:\n  files: [skill.md, go]",
      cli("work", awaiting("test -e {{ item }}"), "", "each: const.files"),
    );
    const terminal = onTerminal(p);
    await terminal.see(/work +█{10}░{10} 1\/2/);
    p.write("go", "");
    await terminal.see(/✓ work +2\/2/);
    expect(await terminal.exitCode).toBe(0);
  });
});
