import fs from "node:fs";
import { expect, test } from "vitest";
import { built, exits, outputsOf } from "../support/project.js";
import { cli, gate, HANG_ONCE, until } from "../support/runs.js";

test("wfc runs tells where each run stands, and prune removes only old ones that succeeded", async () => {
  const work = cli("work", `case {{ steps.gate.answer }} in bad) exit 1;; slow) ${HANG_ONCE};; esac`);
  const p = await built("", gate("gate", "choices: [ok, bad, slow]") + work);
  expect(exits(0, await p.wfc("runs")).stderr).toContain("no runs");
  exits(0, await p.run("--run-id", "done", "--answer", "gate=ok"));
  exits(1, await p.run("--run-id", "bad", "--answer", "gate=bad"));
  exits(3, await p.run("--run-id", "asks"));
  p.write(".wfc/runs/broken/journal.jsonl", "what\never\n");
  p.write(".wfc/runs/notes/mine.txt", "");
  p.write(".wfc/runs/.pruned-half/journal.jsonl", "");
  const slow = p.start("skill.mjs", "--run-id", "slow", "--answer", "gate=slow");
  await until(() => p.exists("hung"));

  const statuses = async () =>
    Object.fromEntries(outputsOf(await p.wfc("runs", "--json")).map(({ run_id, status }) => [run_id, status]));
  const others = { bad: "halted_on_error", asks: "halted_on_input", broken: "damaged" };
  expect(await statuses()).toEqual({ ...others, done: "success", slow: "running" });
  slow.kill("SIGKILL");
  await slow.done;
  process.kill(Number(p.read("hung")));
  const { stdout } = exits(0, await p.wfc("runs"));
  expect(stdout).toMatch(/^slow +sample +interrupted .*\n {2}at work$/m);
  expect(stdout).toContain("waits for gate: Go on? [ok / bad / slow]");
  expect(stdout).toContain("at work: The command exited with code 1.");

  exits(2, await p.wfc("runs", "prune", "--older-than", "30"));
  expect(exits(0, await p.wfc("runs", "prune")).stdout).toBe("");
  expect(exits(0, await p.wfc("runs", "prune", "--older-than", "0", "--dry-run")).stdout).toBe("done\n");
  expect(exits(0, await p.wfc("runs", "prune", "--older-than", "0")).stdout).toBe("done\n");
  expect(fs.readdirSync(p.at(".wfc/runs")).sort()).toEqual(["asks", "bad", "broken", "notes", "slow"]);
});
