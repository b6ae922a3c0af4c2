import { compiled } from "./compile.js";
import { exits, outputsOf } from "./project.js";

/** A project whose script calls one tool with the arguments that a test gives. */
export async function withTool(name: string, files: Record<string, string> = {}) {
  const project = await compiled(
    "inputs:\n  args: any",
    `step it type=tool {\n  tool: ${name}\n  with: inputs.args\n}\noutput { result: steps.it }`,
    { ".gitignore": "skill.*\n", ...files },
  );
  const run = (args: object) => project.run("--input", JSON.stringify({ args }));
  return {
    project,
    call: async (args = {}) => outputsOf(await run(args)).result,
    failure: async (args = {}) => exits(1, await run(args)).stderr,
  };
}
