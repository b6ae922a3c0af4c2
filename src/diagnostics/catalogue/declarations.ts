import { commandStep, define, lines, listOf, suggest, suggestion } from "../define.js";

const MODEL = "llm: { provider: openai, model: gpt-4o-mini }";
const askStep = (...more: string[]) =>
  lines("step ask type=llm {", '  prompt: "Name a colour."', ...more.map((line) => `  ${line}`), "}");
const toolStep = (tool: string, ...more: string[]) =>
  lines("step look type=tool {", `  tool: ${tool}`, ...more.map((line) => `  ${line}`), "}");

export const DECLARATIONS = {
  "unknown-key": define<{ key: string; owner: string; known: readonly string[]; meant?: string }>({
    severity: "error",
    explanation: "A key that wfc does not know is never ignored, since it may be a check or a limit that you count on.",
    describe: ({ key, owner, known, meant }) => ({
      message: `\`${key}\` is not a key of ${owner}.`,
      help: meant ? suggestion(meant) : suggest(key, known, "Remove it."),
    }),
    example: {
      workflow: commandStep("test", "npm test", "allow_failure: true"),
      fix: ["alow_failure", "allow_failure"],
    },
  }),
  "misplaced-key": define<{ key: string; owner: string; help: string }>({
    severity: "error",
    explanation: "The key exists, but means nothing where it stands.",
    describe: ({ key, owner, help }) => ({ message: `\`${key}\` has no meaning in ${owner}.`, help }),
    example: { workflow: commandStep("deploy", "./deploy.sh"), fix: ['.sh"\n  choices: ["yes", "no"]', '.sh"'] },
  }),
  "ignored-key": define<{ key: string }>({
    severity: "warning",
    explanation:
      "Frontmatter may hold keys for other tools, so an unknown one is only a warning. A near miss of one of wfc's keys is an error.",
    describe: ({ key }) => ({
      message: `wfc ignores the frontmatter key \`${key}\`.`,
      help: "Remove it, or move it under `metadata`.",
    }),
    example: {
      frontmatter: "metadata: { team: web }",
      workflow: commandStep("greet", "echo hello"),
      fix: ["team: web\n", "metadata: { team: web }\n"],
    },
  }),
  "duplicate-key": define<{ key: string }>({
    severity: "error",
    explanation: "A key is given once, either in a step's header or in its body.",
    describe: ({ key }) => ({ message: `\`${key}\` is given twice.`, help: "Keep the one that you mean." }),
    example: { workflow: commandStep("test", "npm test", "retry: 2"), fix: ["type=cli retry=1", "type=cli"] },
  }),
  "missing-key": define<{ key: string; owner: string; sample: string }>({
    severity: "error",
    explanation: "Each kind of step has keys that it cannot do without. A loop needs `max`, so that it always ends.",
    describe: ({ key, owner, sample }) => ({
      message: `\`${key}\` is missing from ${owner}.`,
      help: `Add it, as in \`${key}: ${sample}\`.`,
    }),
    example: {
      frontmatter: MODEL,
      workflow: askStep("schema: { colour: string }"),
      fix: ['colour."\n}', 'colour."\n  schema: { colour: string }\n}'],
    },
  }),
  "invalid-value": define<{ key: string; expected: string; found: string; help?: string }>({
    severity: "error",
    explanation: "The key takes another kind of value.",
    describe: ({ key, expected, found, help }) => ({
      message: `\`${key}\` must be ${expected}, but is ${found}.`,
      help: help ?? `Write ${expected}.`,
    }),
    example: { workflow: commandStep("test", "npm test", "timeout: 5m"), fix: ["5 minutes", "5m"] },
  }),
  "conflicting-keys": define<{ keys: [string, string] }>({
    severity: "error",
    explanation: "The two keys say different things about the same matter.",
    describe: ({ keys }) => ({ message: `${listOf(keys)} cannot be used together.`, help: "Remove one of them." }),
    example: {
      workflow: lines("step ask type=human_input {", '  prompt: "How many?"', "  schema: integer", "}"),
      fix: ['  choices: ["1", "2"]\n  schema', "  schema"],
    },
  }),
  "duplicate-name": define<{ what: string; name: string }>({
    severity: "error",
    explanation:
      "Steps, blocks and guidance are found by name, so each name is used once in a workflow, inside loops too.",
    describe: ({ what, name }) => ({
      message: `There is already a ${what} named \`${name}\`.`,
      help: "Rename one of them.",
    }),
    example: {
      workflow: lines(commandStep("test", "npm test"), commandStep("lint", "npm run lint")),
      fix: ['step test type=cli {\n  command: "npm run', 'step lint type=cli {\n  command: "npm run'],
    },
  }),
  "duplicate-output": define({
    severity: "error",
    explanation: "All fences of a file are one workflow, and every path through it ends at the same `output` block.",
    describe: () => ({
      message: "The workflow already has an `output` block.",
      help: "Merge the two. To take whichever step ran, write `steps.a.value ?? steps.b.value`.",
    }),
    example: { workflow: lines("output {", "  first: 1", "  second: 2", "}"), fix: ["1\n}\noutput {\n", "1\n"] },
  }),
  "unknown-reference": define<{ what: string; name: string; known: Iterable<string>; declare: string }>({
    severity: "error",
    explanation: "A step names a block or a guidance section that the file neither declares nor imports.",
    describe: ({ what, name, known, declare }) => ({
      message: `No ${what} is named \`${name}\`.`,
      help: suggest(name, known, declare),
    }),
    example: {
      workflow: lines(
        "block tester type=cli {",
        '  command: "npm test"',
        "}",
        "step test type=block {",
        "  block: tester",
        "}",
      ),
      fix: ["block: testr", "block: tester"],
    },
  }),
  "misplaced-child": define<{ group: string; expected: string; found: string | undefined }>({
    severity: "error",
    explanation: "The steps of a `parallel` or a `loop` are declared right after it, in the order of its `steps` list.",
    describe: ({ group, expected, found }) => ({
      message: `\`${group}\` lists \`${expected}\`, but ${found === undefined ? "no such step follows it" : `the next step declared is \`${found}\``}.`,
      help: `Declare the steps of \`${group}\` right after it, in the order of the list.`,
    }),
    example: {
      workflow: lines(
        "parallel checks {",
        "  steps: [lint, test]",
        "}",
        commandStep("lint", "npm run lint"),
        commandStep("test", "npm test"),
      ),
      fix: ["[test, lint]", "[lint, test]"],
    },
  }),
  "invalid-schema": define<{ message: string; help: string }>({
    severity: "error",
    explanation:
      "A schema is shorthand (`string`, `number`, `integer`, `boolean`, `object`, `any`, `[T]`, `{ field: T, optional?: T }`) or JSON Schema.",
    describe: (details) => details,
    example: { frontmatter: MODEL, workflow: askStep("schema: { colour: string }"), fix: ["strng", "string"] },
  }),
  "unknown-tool": define<{ name: string; help: string }>({
    severity: "error",
    explanation:
      "The tool is not built in, and either looks like a misspelt built-in one or has no `out` to say what it gives.",
    describe: ({ name, help }) => ({ message: `There is no tool \`${name}\`.`, help }),
    example: { workflow: toolStep("git.current_branch"), fix: ["curent", "current"] },
  }),
  "unknown-provider": define<{ name: string; known: Iterable<string> }>({
    severity: "error",
    explanation: "The provider looks like a misspelling of a built-in one.",
    describe: ({ name, known }) => ({ message: `There is no provider \`${name}\`.`, help: suggest(name, known) }),
    example: { frontmatter: MODEL, workflow: askStep("schema: { colour: string }"), fix: ["opnai", "openai"] },
  }),
  "not-built-in": define<{ what: "tool" | "provider"; name: string }>({
    severity: "warning",
    explanation:
      "The tool or provider is not part of wfc. The rest of the workflow can be checked, but building it takes a runtime module.",
    describe: ({ what, name }) => ({
      message: `The ${what} \`${name}\` is not built in, so a runtime module has to supply it.`,
      help:
        what === "tool"
          ? "Name the module with `--runtime`. A tool of an MCP server needs that server under `mcp_servers`."
          : "Name the module with `--runtime`, or use `openai` with OPENAI_BASE_URL for any server that speaks its API.",
    }),
    example: {
      workflow: toolStep("git.current_branch", "out: { branch: string }"),
      fix: ["acme.branch", "git.current_branch"],
    },
  }),
  "cannot-build": define<{ what: string; help: string }>({
    severity: "error",
    onlyInBuild: true,
    explanation: "The workflow is right, but uses something that wfc has no code for, or that the target cannot run.",
    describe: ({ what, help }) => ({ message: `wfc cannot build ${what}.`, help }),
    example: {
      workflow: lines(
        "step post type=tool {",
        "  tool: util.complete",
        '  with: { channel: general, text: "Done." }',
        "  out: { text: string }",
        "}",
      ),
      fix: ["discord.post_message", "util.complete"],
    },
  }),
  "file-read-at-run-time": define<{ path: string }>({
    severity: "warning",
    explanation:
      '`file("path")` builds in a file that is beside the workflow. One that is not there is read when the step runs, from the folder that the script runs in.',
    describe: ({ path }) => ({
      message: `\`${path}\` is not beside this workflow, so it will be read when the step runs.`,
      help: "Check the path. For a file that an earlier step writes, the `file.read` tool says so more plainly.",
    }),
    example: {
      workflow: lines("step greet type=cli {", '  command: echo {{ file("greeting.txt") }}', "}"),
      fix: ["greting", "greeting"],
      files: { "greeting.txt": "hello" },
    },
  }),
};
