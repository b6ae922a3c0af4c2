// `npm run soak [-- KILLS]`: kills real runs with SIGKILL, resumes them, and counts repeated and lost effects.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { formatDuration } from "../runtime-lib/progress/format.js";
import { inPackage } from "../src/package-root.js";
import { runTrial } from "./soak/trial.js";

const wantedKills = Number(process.argv[2] ?? 1000);
if (!Number.isInteger(wantedKills) || wantedKills < 1) {
  console.error("Usage: npm run soak [-- KILLS]");
  process.exit(2);
}

const began = Date.now();
const scratch = mkdtempSync(join(tmpdir(), "wfc-soak-"));
const script = join(scratch, "soak.mjs");
const workflow = inPackage("bench", "soak", "workflow.md");
execFileSync(process.execPath, [inPackage("dist", "wfc.cjs"), "build", workflow, "-o", script]);
const undisturbed = await runTrial(script, join(scratch, "undisturbed"), 0);

const totals = { runs: 0, kills: 0, races: 0, effects: 0, repeated: 0, lost: 0, "wrong outputs": 0 };
while (totals.kills < wantedKills) {
  const folder = join(scratch, String(++totals.runs));
  const { outputs, effects, kills, races } = await runTrial(script, folder, wantedKills - totals.kills);
  const repeated = effects.filter((effect, index) => effects.indexOf(effect) !== index);
  const lost = undisturbed.effects.filter((effect) => !effects.includes(effect));
  const isWrong = !isDeepStrictEqual(outputs, undisturbed.outputs);
  totals.kills += kills;
  totals.races += races;
  totals.effects += undisturbed.effects.length;
  totals.repeated += repeated.length;
  totals.lost += lost.length;
  totals["wrong outputs"] += Number(isWrong);
  if (repeated.length > 0 || lost.length > 0 || isWrong) console.error(folder, { repeated, lost, outputs });
}

for (const [name, count] of Object.entries(totals)) console.log(`${name.padEnd(14)}${count}`);
console.log(`${"time".padEnd(14)}${formatDuration(Date.now() - began)}`);
// The runs that went wrong are the evidence, so they stay.
if (totals.repeated + totals.lost + totals["wrong outputs"] > 0) process.exitCode = 1;
else rmSync(scratch, { recursive: true });
