// What the program around a `*.flow.ts` file imports. A script holds only the parts that the program names.
export { claude } from "../agents/clis/claude.js";
export { codex } from "../agents/clis/codex.js";
export { cursor } from "../agents/clis/cursor.js";
export { opencode } from "../agents/clis/opencode.js";
export { wrapper } from "../agents/clis/wrapper.js";
export { requireAgents } from "../agents/programs.js";
export { carryChanges } from "../workspace/carry.js";
export { agentCall } from "./calls/agent.js";
export { llmCall } from "./calls/llm.js";
export { compileGlob } from "./globs.js";
export { compileSchema } from "./schemas.js";
export { flowControls, flowScript } from "./script.js";
