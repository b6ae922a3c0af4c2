// What `check` lets through must also hold when the script runs.
import { expect, test } from "vitest";
import { cli } from "../support/checking.js";
import { built, outputsOf } from "../support/project.js";

test("a hostile value arrives unchanged, bare and in either quotes", async () => {
  const command = `printf %s {{ inputs.v }} '{{ inputs.v }}' "{{ inputs.v }}"`;
  const project = await built("inputs: { v: string }", `${cli("say", command)}output { said: steps.say.stdout }`);
  const v = 'it\'s "so"\n`touch marker` $(touch marker)\n';
  expect(outputsOf(await project.run("--input", JSON.stringify({ v })))).toEqual({ said: v.repeat(3) });
  expect(project.exists("marker")).toBe(false);
});

test("each way to read whichever arm ran gives its value on both paths", async () => {
  const project = await built(
    "inputs: { n: number }",
    `branch pick { if: inputs.n < 1, then: a, else: b }
${cli("a", "printf A")}${cli("b", "printf B")}
output {
  supplied: steps.a.stdout ?? steps.b.stdout
  joined: "{{ steps.a.stdout }}{{ steps.b.stdout }}"
  implied: inputs.n > 5 ? steps.b.stdout : steps.a.stdout ?? "?"
}`,
  );
  expect(outputsOf(await project.run("--n", "0"))).toEqual({ supplied: "A", joined: "A", implied: "A" });
  expect(outputsOf(await project.run("--n", "9"))).toEqual({ supplied: "B", joined: "B", implied: "B" });
});

test("a loop reads its previous round once `index` is past the first", async () => {
  const project = await built(
    "",
    `loop grow { steps: [add], until: index == 2, max: 3 }
${cli("add", 'printf %s. {{ index > 0 ? steps.add.stdout : "start" }}')}output { text: steps.add.stdout }`,
  );
  expect(outputsOf(await project.run())).toEqual({ text: "start..." });
});
