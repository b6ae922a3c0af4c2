// Has an agent mend a failing test command, and commits the change once a person agrees.
import { flow } from "@relayflows/surface";

interface Input {
  test?: string;
}

export default flow<Input>("fix-tests", { budget: "$2/run", use: ["./commit.flow.ts"] }, async (f, input) => {
  const command = input.test ?? "npm test";
  const tests = await f.run(command, { onNonZero: "record" });
  if (tests.ok) return f.done("success", { detail: "The tests already pass." });

  const fix = await f
    .agent("fixer", {
      task: `\`${command}\` fails. Fix the code, not the tests.\n\n${tests.output}`,
      permissions: { fileGlobs: ["src/**"] },
      maxIterations: 3,
    })
    .gate({ type: "subprocess_gate", command });

  const subject = await f.llm`Reply with only a commit subject for this change:\n${fix.summary}`.gate(
    (text) => text.trim().length <= 72,
    "A commit subject has at most 72 characters.",
  );

  if (!(await f.human(`Commit ${fix.artifacts.join(", ")} as "${subject.trim()}"?`, { to: "maintainer" })))
    return f.done("declined");
  const commit = await f.dispatch("commit", { subject: subject.trim(), files: fix.artifacts });
  f.done("success", { detail: commit.completionDetail });
});
