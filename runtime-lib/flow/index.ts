// What the program around a `*.flow.ts` file imports. A script holds only the parts that the program names.
export { carryChanges, claude, codex, cursor, opencode, requireAgents, wrapper } from "../index.js";
export { agentCall } from "./calls/agent.js";
export { llmCall } from "./calls/llm.js";
export { compileGlob } from "./globs.js";
export { compileSchema } from "./schemas.js";
export { flowControls, flowScript } from "./script.js";
