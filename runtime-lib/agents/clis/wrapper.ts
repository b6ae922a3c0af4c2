import type { AgentCli } from "../cli.js";
import { inlinedPrompt } from "../events.js";

const EXECUTE = "relayflows-agent-cli-v1-execute";

/** A program of the user's own that speaks the adapter protocol: it reads one JSON request, says so, and answers. */
export const wrapper: AgentCli = {
  programs: [],

  launch: (request) => ({
    args: ["--relayflows-adapter-v1"],
    stdin: `${JSON.stringify({ protocol: "relayflows-agent-cli-v1", instruction: inlinedPrompt(request), model: request.model })}\n`,
  }),

  read(line, reply) {
    if (reply.text !== undefined) reply.text += reply.text === "" ? line : `\n${line}`;
    else if (line.trim() === EXECUTE) reply.text = "";
    return undefined;
  },
};
