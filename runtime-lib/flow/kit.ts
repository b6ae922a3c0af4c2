import type { Validator } from "../validator.js";
import type { agentCall } from "./calls/agent.js";
import type { Prices } from "./calls/cli.js";
import type { llmCall } from "./calls/llm.js";
import { FlowError } from "./failures.js";

/** The larger parts of the runtime. A script holds each only if the flow's code has the word that asks for it. */
export interface Kit {
  agentCall?: typeof agentCall;
  llmCall?: typeof llmCall;
  compileSchema?(schema: object): Validator;
  compileGlob?(glob: string): RegExp;
  prices?: Prices;
}

export function included<Part>(part: Part | undefined, word: string): Part {
  if (part) return part;
  throw new FlowError("invalid_spec", `This script was built without \`${word}\`. Spell that name out in the flow.`);
}
