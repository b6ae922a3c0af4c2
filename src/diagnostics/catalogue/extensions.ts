import { define, lines } from "../define.js";

interface Wording {
  message: string;
  help: string;
}

const withModule = (module: string, fix: [wrong: string, right: string]) => ({
  file: "runtime.js",
  workflow: module,
  fix,
  isRuntime: true as const,
});

export const EXTENSIONS = {
  "invalid-runtime-module": define<Wording>({
    severity: "error",
    explanation: "The module named by `--runtime` cannot be bundled, or does not export what a runtime module does.",
    describe: (wording) => wording,
    example: withModule('export default { tools: { "shop.ping": async () => ({}) } };', ["{ tool:", "{ tools:"]),
  }),
  "runtime-module-differs": define<Wording>({
    severity: "warning",
    explanation:
      "The runtime module counts on something that a script does not have: files beside it, or a package that is not installed.",
    describe: (wording) => wording,
    example: withModule(
      lines(
        'import { readFileSync } from "node:fs";',
        'export default { tools: { "shop.terms": () => readFileSync("terms.txt", "utf8") } };',
      ),
      ['new URL("terms.txt", import.meta.url)', '"terms.txt"'],
    ),
  }),
  "untyped-tool": define<{ name: string; command: string }>({
    severity: "warning",
    explanation:
      "The step has no `out`, and the schemas of its MCP server have not been synced. So nothing that reads it is checked.",
    describe: ({ name, command }) => ({
      message: `What \`${name}\` takes and gives is not known.`,
      help: `Run \`${command}\`, or give the step an \`out\`.`,
    }),
    example: {
      frontmatter: lines("mcp_servers:", "  files: { command: mcp-server-filesystem, args: [.] }"),
      workflow: lines(
        "step read type=tool {",
        "  tool: mcp.files.read_text_file",
        "  with: { path: README.md }",
        "  out: { content: string }",
        "}",
      ),
      fix: ["retry: 1", "out: { content: string }"],
    },
  }),
};
