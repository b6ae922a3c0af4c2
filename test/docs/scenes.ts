// What each page takes for granted. A page with no entry gets a repository that holds `examples/` and its own workflow.
import { SERVER, toolStep } from "../extensions/stand-in-server.js";
import { OPENAI } from "../support/model-server.js";
import { skill } from "../support/project.js";
import { cli, gate } from "../support/runs.js";
import { textOf } from "./pages.js";

/** The only commands that are not run. Any other must be, and exit with 0 unless its comment says "exits N". */
export const PASSED_OVER = [
  // These need a registry, GitHub or a Temporal server. See test/real and test/github-actions.
  /^npm (ci|install|pack)\b/,
  /^gh workflow run |\| gh secret set /,
  /^temporal /,
  /^node greet\/(worker|client)\.mjs/,
  // These work on the checkout itself. See .ci/run and test/bench.test.ts.
  /^npm (test|run (build|demo|bench))\b/,
];

/** A key of `before`, `listings` and `printedBy` is any part of the command or fence that it stands for. */
export interface Scene {
  files?: Record<string, string>;
  /** A folder of the package, whose files the project gets. */
  copy?: string;
  /** Stand-ins on PATH, as shell text. */
  programs?: Record<string, string>;
  env?: Record<string, string | undefined>;
  /** The model's first answers. Later ones are made from the schema. */
  replies?: object[];
  /** What the agent does, as shell text for each call. */
  turns?: string[];
  /** Placeholders and addresses, and what replaces them. `$LOOPBACK` answers any request. */
  swap?: Record<string, string>;
  /** Shell text that brings about what a command presumes. */
  before?: Record<string, string>;
  /** Fences that are files. */
  listings?: Record<string, { file: string; tryWith: string }>;
  /** Fences that are output, and the commands that print them. */
  printedBy?: Record<string, string>;
}

const PLAIN = skill("", cli("greet", "echo hello"));

/** Its step `publish` fails while there is a file `../down`. */
const RELEASE = skill(
  `inputs:\n  base_branch: { type: string, default: main }\n  tag: { type: string, default: v1 }\n${OPENAI}`,
  `${cli("changes", "git log --oneline {{ inputs.tag }}..")}
step draft type=llm {
  skip_if: steps.changes.stdout == ""
  prompt: "Name release {{ inputs.tag }}: {{ steps.changes.stdout }}"
  schema: { title: string }
}
${gate("confirm", 'choices: ["yes"]', 'default: "yes"')}
${cli("publish", "test ! -e ../down")}
output { title: steps.draft.title ?? "" }`,
);
const TAGS = "git tag v1 && git tag v2 && git commit -q --allow-empty -m 'Start faster'";
const failing = (command: string) => `touch ../down && ! ${command} && rm ../down`;
const BUILD = "wfc build skill.md -o skill.mjs";

export const SCENES: Record<string, Scene> = {
  "README.md": {
    programs: { gh: "" },
  },
  "docs/authoring.md": {
    files: { "skill.md": RELEASE },
    swap: { RUN_ID: "$(ls .wfc/runs)" },
    before: {
      "wfc check": TAGS,
      "wfc resume": failing("wfc run skill.md"),
      "cases/": "mkdir cases && cp a.json cases",
    },
    listings: { '"mocks"': { file: "a.json", tryWith: "wfc test skill.md --fixture a.json" } },
  },
  "docs/building.md": {
    files: {
      "skill.md": skill(
        "inputs:\n  base: string\noutputs:\n  files: [string]",
        `${toolStep("diff", "git.diff_summary", "", "with: { base: inputs.base }")}
branch changed {
  if: steps.diff.files.length > 0
  then: review
  else: end
}
${cli("review", "true")}
output { files: steps.diff.files }`,
      ),
    },
    listings: { "import { run }": { file: "use.mjs", tryWith: "node use.mjs && wfc runs | grep 'pr-42.*success'" } },
    printedBy: { "const main": "wfc build skill.md -o skill.ts && cat skill.ts" },
  },
  "docs/checking.md": {
    files: {
      "skill.md": "```runeflow\n\nstep greet type=cli {\n  command: echo hello\n  retry: 1\n}\n```\n",
      "skills/a.md": PLAIN,
      "other.md": PLAIN,
    },
    printedBy: { '"valid": false': "sed -i s/retry/retyr/ skill.md && ! wfc check skill.md --format json" },
  },
  "docs/durability.md": {
    files: {
      "skill.md": skill("", cli("pay", "sh pay.sh", "cache=false parse=json", "out: { id: number }")),
      "pay.sh": `pid=$(cat ../pid) && rm ../pid && kill -9 "$pid"; echo '{ "id": 1 }'`,
    },
    before: { "pay=": `${BUILD} && ! sh -c 'echo $$ > ../pid; exec node skill.mjs'` },
  },
  "docs/extending.md": {
    files: {
      "skill.md": skill("", toolStep("pay", "shop.charge", "", "with: { amount: 5 }")),
      "typed/skill.md": skill("", toolStep("pay", "shop.charge", "", "with: { amount: five }")),
      "terse.md": skill("llm: { provider: terse, model: m }", "step a type=llm { prompt: Hi., schema: { a: string } }"),
    },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it goes into a template of the listing.
    swap: { "https://pay.example.com": "${process.env.LOOPBACK}" },
    listings: {
      "defineTool(": { file: "runtime.ts", tryWith: "wfc run skill.md --runtime runtime.ts" },
      '"inputSchema"': { file: "typed/registry/tools/shop.json", tryWith: "wfc check typed 2>&1 | grep number" },
      createDefaultRuntime: { file: "terse.mjs", tryWith: "wfc run terse.md --runtime terse.mjs" },
    },
  },
  "docs/flowai.md": {
    copy: "examples/flowai",
    programs: { npm: 'test "$*" = "run test"' },
    turns: [
      String.raw`printf '## Cause\nA typo.\n## Plan\nMend it.\n' > "$(grep -o '[^ ]*/diagnosis.md' "$call/stdin")"`,
      "",
      String.raw`printf -- '---\nverdict: PASS\n---\n' > "$(grep -o '[^ ]*/review.md' "$call/stdin")"`,
    ],
  },
  "docs/importing.md": {
    copy: "examples/flowai",
    files: { "SKILL.md": textOf("examples/runner/skills/changelog/SKILL.md") },
  },
  "docs/inspecting.md": {
    files: {
      "skill.md": skill(
        OPENAI,
        `step draft type=llm { prompt: Name it., schema: { title: string } }
${gate("approve", 'choices: ["yes", "no"]')}
branch decide {
  if: steps.approve.answer == "yes"
  then: publish
  else: end
}
${cli("publish", "npm publish")}`,
      ),
      "failing/skill.md": skill(
        OPENAI,
        `${cli("changes", "true")}
step draft type=llm retry=1 retry_delay=0 { prompt: Name it., schema: { title: string } }
branch worth_it {
  if: steps.draft.title != ""
  then: publish
  else: end
}
${cli("publish", "echo 'error: the tag v2.4.0 already exists on origin' >&2; exit 1")}
${cli("announce", "true")}`,
      ),
    },
    replies: [{ title: "Quick" }, { titel: "Asked again" }],
    // The table is the default on a terminal only.
    swap: { "inspect-run r1": "inspect-run r1 --format table" },
    before: {
      "the latest run": "wfc run skill.md --run-id 4712 --answer approve=no",
      r1: "wfc build failing/skill.md && ! node skill.mjs --run-id r1",
    },
    printedBy: { "flowchart TD": "wfc graph skill.md" },
  },
  "docs/library.md": {
    files: {
      "skill.md": skill("inputs:\n  base_branch: string", cli("log", "git log {{ inputs.base_branch }} > ../ran")),
      "workflow.yaml": 'name: a\nversion: "1"\nnodes:\n  a: { type: agent, label: A, prompt: Do it. }',
    },
    listings: { 'from "wfc"': { file: "use.mjs", tryWith: "node use.mjs && test -s skill.mjs -a -s ../ran" } },
  },
  "docs/mcp.md": {
    files: {
      "server.mjs": SERVER,
      "skill.md": skill("mcp_servers:\n  files: { command: mcp-server-filesystem }", toolStep("say", "mcp.files.say")),
      "plugged.md": skill("", toolStep("say", "mcp.files.say", "", "out: { isError: boolean }")),
    },
    programs: { "mcp-server-filesystem": "exec node server.mjs" },
    listings: { "plugins:": { file: "runtime.mjs", tryWith: "wfc run plugged.md --runtime runtime.mjs" } },
  },
  "docs/models.md": {
    files: { "skill.md": skill(OPENAI, "step a type=llm { prompt: Hi., schema: { a: string } }") },
    swap: { "http://localhost:11434/v1": "$OPENAI_BASE_URL" },
    before: { "node skill.mjs": BUILD },
  },
  "docs/relayflows.md": { programs: { npm: 'test "$*" = test' } },
  "docs/running.md": {
    files: {
      "skill.md": skill("inputs:\n  base_branch: string", cli("publish", "test ! -e ../down")),
      "ship.md": skill(
        OPENAI,
        `step draft type=llm { prompt: Name it., schema: { title: string } }
loop ship {
  steps: [confirm]
  each: [eu]
  key: item
}
step confirm type=human_input {
  prompt: "Release to {{ item }}?"
  choices: [now, later]
}
${gate("settings", "schema: { count: number }")}`,
      ).replace("name: sample", "name: release"),
      "asking.md": skill("inputs:\n  base_branch: string", gate("confirm", 'choices: ["yes"]')),
    },
    env: { GITHUB_RUN_ID: "4711" },
    before: {
      "--help": BUILD,
      "continue the latest": failing("node skill.mjs --base-branch main"),
      "wfc runs": "! wfc run ship.md",
    },
    printedBy: { '"waiting": [': "wfc build ship.md -o skill.mjs && ! node skill.mjs --json" },
    listings: {
      "import { run }": {
        file: "use.mjs",
        tryWith: "wfc build asking.md -o skill.mjs && node use.mjs && wfc inspect-run --format table | grep -w success",
      },
    },
  },
  "docs/starting.md": {
    files: { "package.json": '{ "scripts": { "test": "true" } }' },
    programs: { npm: "false" },
    env: { OPENAI_API_KEY: undefined },
    replies: [{ workflow: PLAIN }],
    before: {
      "--describe": "echo OPENAI_API_KEY=sk-test-0123456789 > .env",
      "skills list":
        "cp examples/changelog.md .runeflow/skills && git tag v1.2.0 && git commit -q --allow-empty -m More",
    },
  },
  "docs/telemetry.md": {
    files: { "skill.md": PLAIN },
    swap: { "http://localhost:4318": "$LOOPBACK" },
    before: { "to stderr": BUILD },
  },
  "docs/watching.md": { files: { "digest.md": PLAIN, "checks.md": PLAIN, "build.md": PLAIN, "src/a.ts": "" } },
};
