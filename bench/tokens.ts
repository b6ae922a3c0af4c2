// `npm run bench:tokens` compares what `wfc assemble` hands to an agent with the whole workflow.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { getEncoding } from "js-tiktoken";
import { inPackage } from "../src/package-root.js";
import { Stage } from "./harness/stage.js";

const TARGETS = [
  ["draft-pr.md", "draft"],
  ["review-diff.md", "review"],
  ["review-files.md", "review"],
  ["release-notes.md", "notes"],
  ["release.md", "notes/notes"],
  ["triage-issues.md", "classify"],
] as const;

const ISSUES = '[{"number":7,"title":"It crashes on start","body":"Since 1.2, with an empty config."}]';
const encoding = getEncoding("o200k_base");
const tokensOf = (text: string) => encoding.encode(text).length;

const stage = new Stage();
try {
  const cwd = stage.folder({ "app.js": "start();\n", "bin/gh": `#!/bin/sh\necho '${ISSUES}'\n` });
  const env = { PATH: `${cwd}/bin:${process.env.PATH}`, HOME: cwd };
  const setUp = `chmod +x bin/gh; git init -qb main; git config user.name Ada; git config user.email ada@example.com
    git add app.js; git commit -qm Start; git tag v1.0.0; git switch -qc retry
    echo 'retry(3);' >> app.js; git commit -qam 'Retry a failed start'`;
  execFileSync("sh", ["-ec", setUp], { cwd, env });

  console.log("| Example | Step | Whole file | Context | Fewer |\n|---|---|---|---|---|");
  for (const [name, step] of TARGETS) {
    const file = inPackage("examples", name);
    const args = [inPackage("dist", "wfc.cjs"), "assemble", file, "--step", step, "--quiet"];
    const context = tokensOf(execFileSync(process.execPath, args, { cwd, env, encoding: "utf8" }));
    const whole = tokensOf(readFileSync(file, "utf8"));
    console.log(`| \`${name}\` | \`${step}\` | ${whole} | ${context} | ${Math.round(100 * (1 - context / whole))}% |`);
  }
} finally {
  await stage.close();
}
