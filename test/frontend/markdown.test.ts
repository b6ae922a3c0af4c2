import { describe, expect, test } from "vitest";
import type { Code } from "../../src/diagnostics/catalogue/index.js";
import { formatExpression } from "../../src/ir/format-expression.js";
import { checkText, cli, declare, expectClean, expectMarked, fenced, findings } from "../support/checking.js";

const INPUTS = "inputs: { a: string, c: boolean, l: [{ b: string }] }";

async function workflowOf(text: string, files?: Record<string, string>) {
  const { typed, diagnostics } = await checkText(text, files);
  if (!typed) throw new Error(diagnostics.list()[0]?.message);
  return typed.workflow;
}

describe("a value", () => {
  test.each([
    ["inputs.a", "inputs.a"],
    ['"inputs.a"', "inputs.a"],
    ["{{ inputs.c }}", "inputs.c"],
    ["{{ inputs.a }} and {{inputs.a}}", '"{{ inputs.a }} and {{ inputs.a }}"'],
    ['inputs.c ? "p" : "q" # why', 'inputs.c ? "p" : "q"'],
    ['inputs.a matches "fix #\\d+"', 'inputs.a matches "fix #\\\\d+"'],
    ["{ who: inputs.l[1].b, n: [1, inputs.c ? 1 : 2] }", "{ who: inputs.l[1].b, n: [1, inputs.c ? 1 : 2] }"],
    ["{ a: {{ inputs.a }}, b: x {{ inputs.a }}}", '{ a: inputs.a, b: "x {{ inputs.a }}" }'],
    ['{"a":1,"b":{"c":[true,null]}}', "{ a: 1, b: { c: [true, null] } }"],
    ["{\n  a: 1,\n  # note\n  b: two words\n}", '{ a: 1, b: "two words" }'],
    ["{\n  a: inputs.c\n    ? 1\n    : 2\n}", "{ a: inputs.c ? 1 : 2 }"],
    ["inputs.c\n  and inputs.c", "inputs.c and inputs.c"],
    ["\n  a:\n    - 1\n    - b: 2\n      c: 3\n  d: e", '{ a: [1, { b: 2, c: 3 }], d: "e" }'],
    ["\n- x\n- - y", '["x", ["y"]]'],
    ["\n  first name: Ann", '{ first name: "Ann" }'],
    ["{ first name: Ann }", '{ first name: "Ann" }'],
    ["List the next steps.", '"List the next steps."'],
    ["index.html", '"index.html"'],
    ["item", '"item"'],
    ["https://example.com/a#b?c=d", '"https://example.com/a#b?c=d"'],
    ["it's fine, isn't it", "\"it's fine, isn't it\""],
    ["'it''s'", '"it\'s"'],
    ['"a\\tb \\u00e9\n  c"', '"a\\tb é c"'],
    ['|\n  it\'s "{" # }\n\n    step x type=cli {\n  }', '"it\'s \\"{\\" # }\\n\\n  step x type=cli {\\n}\\n"'],
    [">-\n  one\n  two\n\n  three", '"one two\\nthree"'],
    ['"{{ "{{" }} x }}"', '"{{ \\"{{\\" }} x }}"'],
    ['"{{ inputs.c ? "p" : "q" }}!"', '"{{ inputs.c ? \\"p\\" : \\"q\\" }}!"'],
    ["\u00a0{\u00a0a:\u00a0b\u00a0}\u00a0", '{ a: "b" }'],
    ["1.50", "1.5"],
    ["yes", '"yes"'],
    ["~", "null"],
    ["[]", "[]"],
  ])("%j", async (written, meant) => {
    const { output } = await workflowOf(fenced(declare("output", `x: ${written}`), INPUTS));
    expect(output?.entries.map(({ value }) => formatExpression(value))).toEqual([meant]);
  });
});

describe("a mistake is found at its place", () => {
  const BAD = "{{ inputs.«z» }}";
  const forms = {
    plain: `command: echo é🙂 ${BAD}`,
    "plain, over two lines": `command: echo a\n  b ${BAD}`,
    "after escapes": `command: "echo \\"\\u00e9\\t\\U0001F642\\" \\\n  ${BAD}"`,
    "in single quotes": `command: 'echo ''a'' ${BAD}'`,
    "in | text": `command: | # z\n  echo z\n\n    echo inputs.z ${BAD}`,
    "in > text": `command: >\n  echo z\n  z\n\n  echo ${BAD}`,
  };
  const layouts: Record<string, (file: string) => string> = {
    "as is": (file) => file,
    "with a BOM and CRLF": (file) => `\uFEFF${file.replaceAll("\n", "\r\n")}`,
    "with tabs": (file) => file.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)),
    "in a list": (file) => `1. Do this:\n\n${file.replace(/^(?=.)/gm, "   ")}`,
    "in a quote": (file) => file.trimEnd().replace(/^/gm, "> "),
    "between tildes": (file) => file.replaceAll("```", "~~~~"),
  };
  describe.each(Object.entries(layouts))("%s", (_, lay) => {
    test.each(Object.entries(forms))("%s", (_, form) =>
      expectMarked("unknown-name", lay(fenced(declare("step a type=cli", form)))),
    );
  });
});

describe("one slip draws one error", () => {
  const USE = cli("use", "echo {{ steps.a.stdout }}");
  test.each<[Code, string]>([
    ["unclosed-block", "step a type=cli «{»\n  command: ls\n"],
    ["unclosed-block", "step a type=cli {\n  command: ls\n  env: «{» A: b\n}\n"],
    ["syntax-error", 'step a type=cli {\n  command: «"ls»\n}\n'],
    ["syntax-error", 'step a type=cli {\n  command: «"ls»\n  cwd: "x"\n}\n'],
    ["syntax-error", 'step a type=cli {\n  command: "echo «"»a""\n}\n'],
    ["syntax-error", 'step a type=cli {\n  command: "grep «\\d»"\n}\n'],
    ["syntax-error", "step a type=cli {\n  «command» ls\n}\n"],
    ["syntax-error", "«stpe» a type=cli {\n  command: ls\n}\n"],
    ["syntax-error", "step «a» {\n  command: ls\n}\n"],
    ["syntax-error", "step a «type»: cli {\n  command: ls\n}\n"],
    ["syntax-error", "step «a» type=cli\n  command: ls\n}\n"],
    ["syntax-error", "step a type=cli {\n  command: ls\n}\n«}»\n"],
    ["placeholder-in-comment", "step a type=cli {\n  command: echo «#{{ run.id }}»\n}\n"],
    ["unclosed-placeholder", 'step a type=cli {\n  command: "echo «{{» run.id }"\n}\n'],
    ["unknown-reference", "step a type=block { block: «none» }\n"],
    ["unreadable-file", 'import blocks from «"./none.md"»\nstep a type=block { block: b }\n'],
  ])("%s: %j", (code, text) => expectMarked(code, fenced(text + USE)));

  test("and later ones are still found", async () => {
    const text = fenced(`step a type=cli {\n  command: "ls\n}\n${cli("b", "echo {{ inputs.z }}", "retyr: 1")}`);
    expect(await findings(text)).toEqual(['syntax-error "ls', "unknown-name z", "unknown-key retyr"]);
  });
});

describe("CommonMark decides what a fence is", () => {
  const [A, B] = [fenced(cli("a")), fenced(cli("b"))];
  test.each([
    ["several are one workflow", `${A}\nProse.\n\n${B.replace("runeflow", "skill title")}`, ["a", "b"]],
    ["not in a longer fence", `\`\`\`\`md\n${A}\`\`\`\`\n${B}`, ["b"]],
    ["not in a tilde fence", `~~~\n${A}~~~\n${B}`, ["b"]],
    ["not in a comment", `<!--\n${A}-->\n${B}`, ["b"]],
    ["not in a comment that ends inside it", `<!--\n${A.replace("true", "true -->")}\`\`\`\n${B}`, ["b"]],
    ["not in an HTML block that a blank line in it ends", `<div>\n${fenced(`x\n\ny`)}\`\`\`\n${B}`, ["b"]],
    ["not in indented code", `${A.replace(/^/gm, "    ")}\n${B}`, ["b"]],
    ["not in the frontmatter", `---\ndescription: |\n${A.replace(/^/gm, "  ")}\n---\n${B}`, ["b"]],
    ["one may hold a shorter one", `\`${fenced(cli("a", "cat <<'E'\n```\nE")).trim()}\`\n`, ["a"]],
    ["one may run to the end", A.replace(/```\n$/, ""), ["a"]],
  ])("%s", async (_, text, ids) => {
    expect((await workflowOf(text)).steps.map(({ id }) => id)).toEqual(ids);
  });
});

describe("a model's docs", () => {
  const ask = (id: string, ...keys: string[]) =>
    fenced(declare(`step ${id} type=llm`, "prompt: Hi", "schema: string", ...keys));
  const docsOf = async (text: string) => (await workflowOf(text)).steps.map((step) => step.kind === "llm" && step.docs);
  test("are all the prose", async () =>
    expect(await docsOf(`---\nname: x\n---\nOne.\n\n<!-- no -->\n${ask("a")}Two.`)).toEqual(["One.\n\nTwo."]));
  test("or that before its fence", async () =>
    expect(await docsOf(`One.\n${ask("a")}Two.\n${ask("b")}Three.`)).toEqual(["One.", "Two."]));
  test("or the guidance that it names", async () =>
    expect(await docsOf(`One.\n\n:::guidance[tone]\nBe brief.\n:::\n${ask("a", "docs: tone")}`)).toEqual([
      "Be brief.",
    ]));
});

test("imports are relative to the file that names them", () =>
  expectClean(fenced('import blocks from "./lib/a.md"\nstep s type=block { block: b }'), {
    "lib/a.md": fenced('import blocks from "./b.md"'),
    "lib/b.md": fenced("block b type=cli { command: ls }"),
  }));

test.each([
  ["ends the run", [], "end"],
  ["goes on where the later arm does", ["next: join"], "step"],
])("an arm that reaches the other one %s", async (_, keys, to) => {
  const arms = `branch p { if: inputs.c, then: a, else: b }\n${cli("a")}${cli("b", "true", ...keys)}${cli("join")}`;
  expect((await workflowOf(fenced(arms, INPUTS))).steps[1]?.next?.to).toBe(to);
});
