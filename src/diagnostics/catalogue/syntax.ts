import { commandStep, define, lines, listOf } from "../define.js";

export const SYNTAX = {
  "unreadable-file": define<{ path: string; cause: string; help: string }>({
    severity: "error",
    explanation:
      "A workflow, or a file that it imports or calls, is missing or is not UTF-8 text. Paths are relative to the file that names them.",
    describe: ({ path, cause, help }) => ({ message: `Cannot read \`${path}\`: ${cause}.`, help }),
    example: {
      workflow: lines('import blocks from "./blocks.md"', commandStep("greet", "echo hello")),
      fix: ["./bloks", "./blocks"],
      files: { "blocks.md": "```runeflow\n```\n" },
    },
  }),
  "no-workflow": define<{ cause: string; help: string }>({
    severity: "error",
    explanation:
      "A workflow is a Markdown file with at least one code fence tagged `runeflow` or `skill`. A fence inside a longer fence or an HTML comment is prose.",
    describe: ({ cause, help }) => ({ message: `This file holds no workflow: ${cause}.`, help }),
    example: { workflow: commandStep("greet", "echo hello"), fix: ["```runflow", "```runeflow"] },
  }),
  "limit-exceeded": define<{ what: string }>({
    severity: "error",
    explanation:
      "wfc refuses input that is far beyond real use, so that a mistake cannot make it hang. docs/limits.md lists the limits.",
    describe: ({ what }) => ({
      message: `Past one of wfc's limits: ${what}.`,
      help: "Split it into smaller parts. docs/limits.md lists the limits.",
    }),
    example: {
      workflow: commandStep("greet", "echo hello", "skip_if: false"),
      fix: [`${"(".repeat(65)}false${")".repeat(65)}`, "false"],
    },
  }),
  "include-cycle": define<{ chain: string[] }>({
    severity: "error",
    explanation: "Imports and calls are built into the script, so a file cannot come back to itself through them.",
    describe: ({ chain }) => ({
      message: `These files include one another without end: ${chain.join(" → ")}.`,
      help: "Move what they share into a file of its own. To repeat steps, use a `loop`.",
    }),
    example: {
      workflow: lines("step again type=call {", "  workflow: ./other.md", "}"),
      fix: ["./skill.md", "./other.md"],
      files: { "other.md": "```runeflow\n```\n" },
    },
  }),
  "invalid-yaml": define<{ problem: string; help?: string }>({
    severity: "error",
    explanation:
      "The frontmatter is YAML between two lines of `---`, and holds a mapping. Workflows in YAML or JSON are parsed as YAML 1.2.",
    describe: ({ problem, help }) => ({
      message: `This is not valid YAML: ${problem}.`,
      help: help ?? 'Check the indentation and brackets here, and put a text that holds ": " in quotes.',
    }),
    example: {
      frontmatter: 'description: "Release: the short way"',
      workflow: commandStep("greet", "echo hello"),
      fix: ["Release: the short way", '"Release: the short way"'],
    },
  }),
  "syntax-error": define<{ message: string; help: string }>({
    severity: "error",
    explanation:
      "A workflow is a list of declarations such as `step ID type=KIND { … }`. A body is `key: value` lines, whose values are expressions or YAML.",
    describe: (details) => details,
    example: { workflow: commandStep("greet", "echo hello"), fix: ["command ", "command: "] },
  }),
  "unclosed-block": define<{ what: string; closer: string }>({
    severity: "error",
    explanation: "Every `{`, `[` and `:::guidance` needs its closing counterpart, in the same fence.",
    describe: ({ what, closer }) => ({
      message: `${what} is never closed.`,
      help: `Add ${listOf([closer])} where it ends.`,
    }),
    example: {
      workflow: lines(commandStep("greet", "echo hello"), commandStep("part", "echo bye")),
      fix: ['hello"\nstep', 'hello"\n}\nstep'],
    },
  }),
  "invalid-expression": define<{ message: string; help: string }>({
    severity: "error",
    explanation:
      "Conditions and placeholders hold expressions: reads of `inputs`, `const` and `steps`, literals, comparisons, `matches`, `and`, `or`, `not`, `??` and `a ? b : c`. Anything more belongs in a `transform` step.",
    describe: (details) => details,
    example: {
      frontmatter: "inputs: { dry: boolean, quiet: boolean }",
      workflow: commandStep("greet", "echo hello", "skip_if: inputs.dry or inputs.quiet"),
      fix: ["||", "or"],
    },
  }),
  "unclosed-placeholder": define({
    severity: "error",
    explanation: 'A placeholder begins with `{{` and ends with `}}`. Literal braces are written `{{ "{{" }}`.',
    describe: () => ({
      message: "This placeholder is never closed.",
      help: 'End it with `}}`. For literal braces, write `{{ "{{" }}`.',
    }),
    example: {
      frontmatter: "inputs: { name: string }",
      workflow: commandStep("greet", "echo {{ inputs.name }}"),
      fix: ['name }"', 'name }}"'],
    },
  }),
  "placeholder-in-comment": define({
    severity: "error",
    explanation: "In a text without quotes, a space and `#` begin a comment, which would drop the rest of the line.",
    describe: () => ({
      message: "This `#` begins a comment, which cuts a placeholder off the text.",
      help: "Put the whole text in quotes.",
    }),
    example: {
      frontmatter: "inputs: { issue: number }",
      workflow: lines("step stop type=fail {", '  message: "See issue #{{ inputs.issue }}"', "}"),
      fix: ["See issue #{{ inputs.issue }}\n", '"See issue #{{ inputs.issue }}"\n'],
    },
  }),
  "text-like-expression": define<{ problem?: string; help: string }>({
    severity: "warning",
    explanation:
      "A value is an expression only if the whole of it is one. Otherwise it is text, and nothing in it is read.",
    describe: ({ problem, help }) => ({
      message: `This looks like an expression, but is taken as text.${problem ? ` ${problem}` : ""}`,
      help,
    }),
    example: {
      frontmatter: "inputs: { name: string }",
      workflow: lines("step stop type=fail {", '  message: "{{ inputs.name }} is taken"', "}"),
      fix: ["inputs.name is taken", '"{{ inputs.name }} is taken"'],
    },
  }),
};
