import { commandStep, define, lines, listOf, suggest, suggestion } from "../define.js";

const DIFF = lines("step diff type=tool {", "  tool: git.diff_summary", "  with: { base: main }", "}");
const write = (args: string) => lines("step save type=tool {", "  tool: file.write", `  with: { ${args} }`, "}");
const transform = (expr: string, ...more: string[]) =>
  lines(
    "step shout type=transform {",
    "  input: inputs.name",
    `  expr: "${expr}"`,
    ...more.map((line) => `  ${line}`),
    "}",
  );
const NAME = "inputs: { name: string }";

export const TYPES = {
  "unknown-name": define<{ what: "input" | "constant"; name: string; known: Iterable<string> }>({
    severity: "error",
    explanation: "Inputs and constants are declared in the frontmatter, under `inputs` and `const`.",
    describe: ({ what, name, known }) => ({
      message: `No ${what} is named \`${name}\`.`,
      help: suggest(name, known, `Declare it in the frontmatter, under \`${what === "input" ? "inputs" : "const"}\`.`),
    }),
    example: {
      frontmatter: NAME,
      workflow: commandStep("greet", "echo {{ inputs.name }}"),
      fix: ["inputs.nmae", "inputs.name"],
    },
  }),
  "unknown-step": define<{ name: string; known: Iterable<string> }>({
    severity: "error",
    explanation: "An expression, a jump or a `needs` names a step that the workflow does not have.",
    describe: ({ name, known }) => ({
      message: `No step is named \`${name}\`.`,
      help: suggest(name, known, "Declare the step first."),
    }),
    example: {
      workflow: lines(DIFF, commandStep("show", "echo {{ steps.diff.summary }}")),
      fix: ["steps.dif.", "steps.diff."],
    },
  }),
  "unknown-field": define<{ subject: string; name: string; type: string; known: string[]; whenNone: string }>({
    severity: "error",
    explanation:
      "Only the fields that a schema declares can be read. A value of type `object` or `any` may be read freely.",
    describe: ({ subject, name, type, known, whenNone }) => ({
      message: `\`${subject}\` has no field \`${name}\`. Its type is \`${type}\`.`,
      help: suggest(name, known, whenNone),
    }),
    example: {
      workflow: lines(DIFF, commandStep("show", "echo {{ steps.diff.summary }}")),
      fix: ["diff.stat", "diff.summary"],
    },
  }),
  "out-of-scope": define<{ name: string; where: string }>({
    severity: "error",
    explanation:
      "`item` exists under `each`, `index` under `each` and in a loop, `result` in `verify`, and `run.error` and `run.failed_step` in `run_on` steps.",
    describe: ({ name, where }) => ({
      message: `\`${name}\` means nothing here.`,
      help: `It can be read only ${where}.`,
    }),
    example: {
      workflow: commandStep("greet", "echo {{ item }}", "each: [ann, bo]"),
      fix: ['}}"\n}', '}}"\n  each: [ann, bo]\n}'],
    },
  }),
  "undeclared-secret": define<{ name: string; known: string[] }>({
    severity: "error",
    explanation:
      "`secrets.NAME` reads a variable that the frontmatter lists under `secrets`. The script asks for each of them before it starts.",
    describe: ({ name, known }) => ({
      message: `The secret \`${name}\` is not declared.`,
      help: suggest(name, known, `Add \`secrets: [${name}]\` to the frontmatter.`),
    }),
    example: {
      frontmatter: "secrets: [NPM_TOKEN]",
      workflow: commandStep("publish", "./publish.sh {{ secrets.NPM_TOKEN }}"),
      fix: ["secrets.NPM_TOKN", "secrets.NPM_TOKEN"],
    },
  }),
  "type-mismatch": define<{ subject: string; expected: string; found: string; detail?: string; help: string }>({
    severity: "error",
    explanation:
      "A value does not have the type that its place asks for. A placeholder that stands alone keeps its value's type; with text around it, it gives a string.",
    describe: ({ subject, expected, found, detail, help }) => ({
      message: `${subject} must be \`${expected}\`, but this is \`${found}\`${detail ? `: ${detail}` : ""}.`,
      help,
    }),
    example: {
      workflow: lines(DIFF, write("path: diff.txt, content: steps.diff.summary")),
      fix: ["diff.files", "diff.summary"],
    },
  }),
  "missing-field": define<{ owner: string; what: string; fields: [name: string, type: string][] }>({
    severity: "error",
    explanation: "A tool, a called workflow or the declared `outputs` need a value that is not given.",
    describe: ({ owner, what, fields }) => ({
      message: `${owner} needs the ${what}${fields.length > 1 ? "s" : ""} ${listOf(fields.map(([name]) => name))}.`,
      help: `Give ${listOf(fields.map(([name, type]) => `${name}: <${type}>`))}.`,
    }),
    example: { workflow: write("path: note.txt, content: hello"), fix: ["note.txt }", "note.txt, content: hello }"] },
  }),
  "unexpected-field": define<{ owner: string; what: string; name: string; known: Iterable<string>; meant?: string }>({
    severity: "error",
    explanation: "A tool, a called workflow or the declared `outputs` are given a value that they do not take.",
    describe: ({ owner, what, name, known, meant }) => ({
      message: `${owner} has no ${what} \`${name}\`.`,
      help: meant ? suggestion(meant) : suggest(name, known, "Remove it."),
    }),
    example: { workflow: write("path: note.txt, content: hello, append: true"), fix: ["apend", "append"] },
  }),
  "wrong-out": define<{ giver: string; problem: string; help: string }>({
    severity: "error",
    explanation: "`out` may name fewer fields than a step gives, or narrow their types, but cannot contradict them.",
    describe: ({ giver, problem, help }) => ({ message: `\`out\` disagrees with ${giver}: ${problem}.`, help }),
    example: {
      workflow: lines(
        "step look type=tool {",
        "  tool: file.exists",
        "  with: { path: README.md }",
        "  out: { exists: boolean }",
        "}",
      ),
      fix: ["exists: string", "exists: boolean"],
    },
  }),
  "impossible-comparison": define<{ left: string; right: string; help: string }>({
    severity: "error",
    explanation:
      "Values are compared without conversion, so a number never equals a string, and a choice never equals a text that is not among the choices.",
    describe: ({ left, right, help }) => ({ message: `\`${left}\` can never equal \`${right}\`.`, help }),
    example: {
      frontmatter: "inputs: { tries: number }",
      workflow: commandStep("test", "npm test", "skip_if: inputs.tries == 0"),
      fix: ['== "0"', "== 0"],
    },
  }),
  "invalid-regex": define<{ problem: string }>({
    severity: "error",
    explanation:
      "`matches` takes a JavaScript regular expression. Backslashes in it reach the regex as they are written.",
    describe: ({ problem }) => ({
      message: `This regular expression does not compile: ${problem}.`,
      help: "To match a bracket or another special character, put `\\` before it.",
    }),
    example: {
      frontmatter: NAME,
      workflow: commandStep("greet", "echo hello", 'skip_if: inputs.name matches "^(bot)"'),
      fix: ['(bot"', '(bot)"'],
    },
  }),
  "constant-condition": define<{ what: string; help: string }>({
    severity: "error",
    explanation: "An object, an array (even an empty one) and a text with placeholders are always true.",
    describe: ({ what, help }) => ({ message: `This condition is ${what}, so it is always true.`, help }),
    example: {
      workflow: lines(DIFF, commandStep("greet", "echo hello", "skip_if: steps.diff.files.length > 0")),
      fix: ["files\n", "files.length > 0\n"],
    },
  }),
  "transform-syntax": define<{ problem: string; help?: string }>({
    severity: "error",
    explanation:
      "`expr` is one JavaScript expression of `input`. For statements, write a function and call it: `(() => { … })()`.",
    describe: ({ problem, help }) => ({
      message: `This is not a JavaScript expression: ${problem}.`,
      help: help ?? "`expr` is one expression of `input`. Statements go in `(() => { … })()`.",
    }),
    example: { frontmatter: NAME, workflow: transform("input.trim()"), fix: ['trim("', 'trim()"'] },
  }),
  "transform-type": define<{ problem: string; help: string }>({
    severity: "error",
    explanation:
      "Transforms are checked by the TypeScript compiler against the type of their input, for wrong names, wrong types and results that are not JSON. Absent values, untyped variables and the conversions that JavaScript makes are not reported.",
    describe: ({ problem, help }) => ({ message: problem, help }),
    example: { frontmatter: NAME, workflow: transform("input.toUpperCase()"), fix: ["toUppercase", "toUpperCase"] },
  }),
  "forbidden-global": define<{ name: string; help: string }>({
    severity: "error",
    explanation:
      "A transform sees `input` and JavaScript's own built-ins, and nothing else: no process, modules, network, timers or files.",
    describe: ({ name, help }) => ({ message: `A transform cannot use \`${name}\`.`, help }),
    example: { frontmatter: NAME, workflow: transform("input.trim()"), fix: ["process.env.USER", "input.trim()"] },
  }),
};
