import { commandStep, define, lines } from "../define.js";

const NAME = "inputs: { name: string }";
const script = (...code: string[]) =>
  lines("step greet type=cli {", "  command: |", ...code.map((line) => `    ${line}`), "}");

export const COMMANDS = {
  "shell-syntax": define<{ problem: string }>({
    severity: "error",
    explanation: "Commands are parsed before anything runs.",
    describe: ({ problem }) => ({
      message: `The command is not valid shell: ${problem}.`,
      help: "Check its quotes, brackets and closing words. Placeholders need no quotes of their own.",
    }),
    example: { workflow: commandStep("greet", "echo 'hello'"), fix: ["'hello\"", "'hello'\""] },
  }),
  "not-posix": define<{ feature: string; instead: string }>({
    severity: "warning",
    explanation: "Commands run in `/bin/sh`, which on Debian, Ubuntu and Alpine is not Bash.",
    describe: ({ feature, instead }) => ({
      message: `${feature} needs Bash, but commands run in \`/bin/sh\`.`,
      help: instead,
    }),
    example: { workflow: commandStep("look", "[ -f README.md ]"), fix: ["[[ -f README.md ]]", "[ -f README.md ]"] },
  }),
  "evaluated-value": define<{ value: string; by: string | undefined; safeForm: string }>({
    severity: "error",
    explanation:
      "A value reaches a command as data, whatever it holds. Some commands then run their data as shell code: `eval`, `sh -c`, `ssh`, a shell that reads its input, arithmetic. Pass the value beside the code instead. Nor may a value name the program, unless it is one of a few declared choices. The exception is a whole command, program name or code argument that is one `inputs` or `const` value.",
    describe: ({ value, by, safeForm }) => ({
      message: `\`${value}\` would ${by ? `be run as shell code by ${by}` : "choose the program that runs"}.`,
      help: safeForm,
    }),
    example: {
      frontmatter: NAME,
      workflow: script("sh -c 'echo \"$1\"' sh {{ inputs.name }}"),
      fix: ["'echo {{ inputs.name }}'", "'echo \"$1\"' sh {{ inputs.name }}"],
    },
  }),
  "interpreted-value": define<{ value: string; by: string }>({
    severity: "warning",
    explanation:
      "wfc keeps a value from becoming shell syntax, but a program such as `node -e` or `python -c` reads its argument as code of its own.",
    describe: ({ value, by }) => ({
      message: `\`${value}\` becomes part of the program that \`${by}\` runs.`,
      help: "Pass it as an argument of its own, or through `env` or `stdin`, and read it from there.",
    }),
    example: {
      frontmatter: NAME,
      workflow: script("node -e 'console.log(process.argv[1])' -- {{ inputs.name }}"),
      fix: ['("{{ inputs.name }}")\'', "(process.argv[1])' -- {{ inputs.name }}"],
    },
  }),
  "misplaced-value": define<{ place: string }>({
    severity: "error",
    explanation: "A value can stand wherever a shell variable can. Names and here-document delimiters are syntax.",
    describe: ({ place }) => ({
      message: `A value cannot stand in ${place}.`,
      help: "Write that part out, and use the value as an argument.",
    }),
    example: {
      frontmatter: NAME,
      workflow: script("printenv {{ inputs.name }}"),
      fix: ["for {{ inputs.name }} in a b; do env; done", "printenv {{ inputs.name }}"],
    },
  }),
};
