// biome-ignore-all lint/suspicious/noTemplateCurlyInString: such texts are what must not be evaluated.
import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile, compiled, install, typeErrors } from "../support/compile.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { built, exits, outputsOf, Project, skill } from "../support/project.js";

const ECHO = [
  "inputs:\n  text: string\n  times: { type: integer, default: 1 }\noutputs:\n  text: string",
  'step echo type=cli { command: "printf %s {{ inputs.text }}" }\noutput { text: steps.echo.stdout }',
] as const;

const EVERY_KIND = {
  "skill.md": skill(
    `inputs:\n  day: { type: string, format: date, minLength: 2, default: "2030-01-02" }\n${OPENAI}`,
    `
import blocks from "./lib/blocks.md"
parallel both { steps: [ask, greet] }
step ask type=llm {
  prompt: "Rate {{ inputs.day }}."
  schema: { rating: number }
}
step greet type=call { workflow: ./lib/callee.md }
loop twice {
  steps: [double]
  max: 2
  on_max: continue
}
step double type=transform {
  input: steps.ask.rating
  expr: "input * 2"
}
step confirm type=human_input { prompt: "Go on?" }
step say type=block { block: speaker }
branch good {
  if: steps.double == 8
  then: end
  else: stop
}
step stop type=fail { message: "Wrong." }
output { said: "{{ steps.say.stdout }} {{ steps.greet.word }} {{ steps.confirm.answer }}" }`,
  ),
  "lib/blocks.md": skill("", 'block speaker type=cli { command: "printf hello" }'),
  "lib/callee.md": skill(
    "",
    "step it type=tool {\n  tool: util.complete\n  with: { word: there }\n}\noutput { word: steps.it.word }",
  ),
};

describe("a script", () => {
  test("without a model step stays under 80 KB", async () => {
    const project = await compiled(
      ECHO[0],
      `
step log type=tool { tool: git.log }
step count type=transform {
  input: steps.log.commits
  expr: "input.map((commit) => commit.subject)"
  out: [string]
}
step echo type=cli {
  each: steps.count
  command: "printf %s {{ item }}"
}
output { text: steps.echo[0].stdout }`,
    );
    expect(statSync(project.at("skill.mjs")).size).toBeLessThan(80_000);
  });

  test("holds only the parts that its workflow uses", async () => {
    const script = (await compiled(...ECHO)).read("skill.mjs");
    for (const part of ["git.log", "file.write", "TransformError", "ModelError", "frontmatter", "schemaPath", "zod"])
      expect(script.includes(part), part).toBe(false);
  });

  test("never runs the file's text as code", async () => {
    const text =
      "`${process.exit(9)}` */ </script> \\u0041 \\ \u2028 ' \" $\nline two is long enough to be set apart $";
    const quoted = JSON.stringify(text);
    const project = new Project({
      "skill.md": skill(
        `description: ${quoted}\nconst:\n  ${quoted}: ${quoted}\n  __proto__: { own: 1 }\n${OPENAI}
inputs:\n  v: { enum: [${quoted}], default: ${quoted}, description: ${quoted} }`,
        `
step ask type=llm {
  prompt: ${JSON.stringify(`${text}{{ inputs.v }}${text}`)}
  schema: { ${quoted}: { type: string, description: ${quoted} } }
}
output {
  answer: steps.ask
  all: "{{ const }}"
}`,
        "Ends a comment */ and `opens` ${a template}.",
      ),
    });
    await compile(project, "skill.md", "skill.mjs", { dts: true });
    await compile(project, "skill.md", "program.ts");
    const requests = await serveModel(project, () => ({ [text]: "yes" }));
    const { answer, all } = outputsOf(await project.run());
    expect(answer).toEqual({ [text]: "yes" });
    expect(Object.entries(all)).toEqual([
      [text, text],
      ["__proto__", { own: 1 }],
    ]);
    expect(requests[0].text).toContain(text.repeat(3));
    expect(await typeErrors(project)).toBe("");
  });
});

describe("wfc build", () => {
  test("--check writes nothing, and sees a change in an imported file", async () => {
    const project = new Project(EVERY_KIND);
    const check = () => project.wfc("build", "skill.md", "-o", "skill.mjs", "--check");
    expect(exits(1, await check()).stderr).toContain("skill.mjs is missing. Run: wfc build");
    expect(project.exists("skill.mjs")).toBe(false);
    await compile(project);
    exits(0, await check());
    project.edit("lib/blocks.md", "hello", "goodbye");
    expect(exits(1, await check()).stderr).toContain("out of date");
  });

  test("leaves the output as it was when it fails", async () => {
    const project = await built(...ECHO);
    const before = project.read("skill.mjs");
    project.edit("skill.md", "printf", "echo");
    project.write("skill.d.mts/in-the-way", "");
    expect(exits(1, await project.wfc("build", "skill.md", "--dts")).stderr).toContain("Cannot write");
    project.edit("skill.md", "inputs.text", "inputs.txet");
    exits(1, await project.wfc("build", "skill.md"));
    expect(project.read("skill.mjs") === before).toBe(true);
    expect(readdirSync(project.dir).sort()).toEqual(["skill.d.mts", "skill.md", "skill.mjs"]);
  });

  test("refuses an output that is neither a script nor a program", async () => {
    const project = new Project({ "skill.md": skill(...ECHO) });
    expect(exits(2, await project.wfc("build", "skill.md", "-o", "skill.md")).stderr).toContain("must end in .mjs");
  });

  test("--dts types the inputs and outputs for a caller", async () => {
    const project = new Project({
      "skill.md": skill(...ECHO),
      "app.ts": `import { run } from "./skill.mjs";
        const text: string | undefined = (await run({ text: "hi" })).outputs?.text;
        // @ts-expect-error
        await run({ text: 1 });
        // @ts-expect-error
        await run();`,
    });
    await project.build("skill.md", "--dts");
    expect(await typeErrors(project, { installed: false })).toBe("");
  });
});

describe("the TypeScript program", () => {
  test("reads as this one does", async () => {
    const project = new Project(EVERY_KIND);
    await compile(project, "skill.md", "skill.ts");
    await expect(project.read("skill.ts")).toMatchFileSnapshot("every-kind.ts.snap");
  });

  test("runs, where wfc is installed", async () => {
    const project = new Project(EVERY_KIND);
    await compile(project, "skill.md", "skill.ts");
    const { transform } = await import("esbuild");
    project.write("skill.mjs", (await transform(project.read("skill.ts"), { loader: "ts" })).code);
    install(project);
    await serveModel(project, () => ({ rating: 4 }));
    expect(outputsOf(await project.run("--answer", "confirm=ok"))).toEqual({ said: "hello there ok" });
  });
});
