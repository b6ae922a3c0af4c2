// Runs the built commands once, so that V8's code caches hold the functions that they use. It proves the build, too.
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHUNK_EXTENSION, loadChunk } from "../src/cache/chunks.js";
import { chunkPath, saveCodeCaches } from "../src/cache/code.js";
import { inPackage } from "../src/package-root.js";

const SMALL = '```runeflow\nstep one type=transform {\n  expr: "1"\n}\n```\n';
const CALLS = [
  "build warm-up.md",
  "build warm-up.md -o warm-up.ts",
  "check examples",
  "import warm-up.md",
  "graph warm-up.md",
  "dryrun examples/release.md",
  "run small.md --run-id first --record-fixture small.fixture.json",
  "run small.md",
  "test small.md",
  "inspect-run first --format table",
  "inspect-run first -o run.html",
];

const scratch = mkdtempSync(join(tmpdir(), "wfc-build-"));
process.env.XDG_CACHE_HOME = scratch;
process.chdir(scratch);
try {
  cpSync(inPackage("examples"), "examples", { recursive: true });
  cpSync(inPackage("scripts", "warm-up.md"), "warm-up.md");
  writeFileSync("small.md", SMALL);
  const { main } = loadChunk("main.chunk") as typeof import("../src/cli/main.js");
  for (const call of CALLS) if ((await main(call.split(" "))) !== 0) throw new Error(`wfc ${call} has failed.`);
} finally {
  rmSync(scratch, { recursive: true });
}
for (const name of readdirSync(chunkPath(""))) if (name.endsWith(CHUNK_EXTENSION)) loadChunk(name);
saveCodeCaches();
