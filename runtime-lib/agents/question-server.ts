export const QUESTION_SERVER = "hitl";
export const QUESTION_TOOL = "request_human_input";

const TOOL = {
  name: QUESTION_TOOL,
  description: "Ask a person a question that you cannot go on without. Their answer arrives as the next message.",
  inputSchema: {
    type: "object",
    properties: {
      question: { type: "string" },
      header: { type: "string" },
      options: {
        type: "array",
        items: {
          type: "object",
          properties: { label: { type: "string" }, description: { type: "string" } },
          required: ["label"],
        },
      },
      multiSelect: { type: "boolean" },
    },
    required: ["question"],
  },
  annotations: { readOnlyHint: true },
};

/**
 * An MCP server on stdio whose one tool does nothing: wfc sees the call in the CLI's events.
 * It is a command line, since a script is one file and has no second entry point to start.
 */
const SOURCE = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "wfc", version: "1" } },
    ping: {},
    "tools/list": { tools: [${JSON.stringify(TOOL)}] },
    "tools/call": { content: [{ type: "text", text: "The question is on its way. End your turn now." }] },
  }[method];
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
})`;

export const questionServerCommand = (): string[] => [process.execPath, "--input-type=commonjs", "-e", SOURCE];
