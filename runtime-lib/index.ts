// What emitted programs import, as "wfc/runtime". A script holds only the parts that its workflow uses.

export { claude } from "./agents/clis/claude.js";
export { codex } from "./agents/clis/codex.js";
export { cursor } from "./agents/clis/cursor.js";
export { opencode } from "./agents/clis/opencode.js";
export { wrapper } from "./agents/clis/wrapper.js";
export { requireAgents } from "./agents/programs.js";
export type { RunOptions, RunResult } from "./api.js";
export { withCleanup } from "./engine/cleanup.js";
export { execute } from "./engine/execute.js";
export { errorOf, isoTime, notRun, type Outcome, raise } from "./engine/outcome.js";
export { artifacts } from "./facilities/artifacts.js";
export { checkpoint } from "./facilities/checkpoint.js";
export { worktree } from "./facilities/worktree.js";
export { carryWrites, nameLostWrites } from "./facilities/written.js";
export type { AnswerFormat, Model } from "./models/model.js";
export { anthropic } from "./models/providers/anthropic.js";
export { cerebras } from "./models/providers/cerebras.js";
export { gateway } from "./models/providers/gateway.js";
export { google } from "./models/providers/google.js";
export { groq } from "./models/providers/groq.js";
export { mistral } from "./models/providers/mistral.js";
export { openai } from "./models/providers/openai.js";
export { assuming, computedValue, condition, lenient, readValue, rehearsedAddress, unknownValue } from "./rehearsal.js";
export { controlsOf } from "./script/controls.js";
export { startIfMain } from "./script/main.js";
export * from "./services/index.js";
export { agent } from "./steps/agent.js";
export { call } from "./steps/call.js";
export { choose, fail, group, outOfRounds } from "./steps/control.js";
export { each, failuresOf } from "./steps/each.js";
export { gate } from "./steps/gate.js";
export { llm } from "./steps/llm.js";
export { loopingTransform } from "./steps/looping-transform.js";
export { parallel } from "./steps/parallel.js";
export { shell } from "./steps/shell.js";
export { tool } from "./steps/tool.js";
export { transform } from "./steps/transform.js";
export * from "./tools/index.js";
export type { Validator } from "./validator.js";
export {
  either,
  equal,
  field,
  matches,
  ordered,
  present,
  text,
  type Untyped,
  unverified,
  wholeNumber,
} from "./values.js";
export { commandPasses, hook, probe } from "./verify/command.js";
export { artifact, containsSection, fileNotEmpty, frontmatterField, pathExists, wrote } from "./verify/files.js";
export { conforms, contains, holds, labelled, matching, notMatching, within, wordCount } from "./verify/result.js";
export { type Meta, subWorkflow, workflow } from "./workflow.js";
export { carryChanges } from "./workspace/carry.js";
export { resetting, takingTurns } from "./workspace/watching.js";
