// wfc's own handlers may be called through any wrapper of the author's, and still have to find their step.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Attempt } from "../engine/action.js";
import type { Model } from "../models/model.js";
import type { llm, ModelCall } from "../steps/llm.js";
import type { Caller, ToolEntry, ToolUse } from "./foreign-tools.js";

/** Each comes with the function that asks it, so that a script without any holds no model SDK. */
export type BuiltInProviders = Record<string, Omit<Model, "name"> & { ask: typeof llm }>;

export interface CurrentCall {
  attempt: Attempt;
  providers: BuiltInProviders;
  /** For a tool step: the tool that it names. */
  tool?: ToolUse & { name: string };
  /** For a model step: what a built-in provider would have been asked. */
  question?: Pick<ModelCall, "format" | "validate"> & Pick<Model, "price"> & { schema: unknown; model?: string };
}

export const calls = new AsyncLocalStorage<CurrentCall>();

export function currentCall(callee: string): CurrentCall {
  const call = calls.getStore();
  if (!call) throw new Error(`${callee} can be called only from a tool or a provider, while its step runs.`);
  return call;
}

/** What wfc knows of a handler that it made itself. */
export interface Traits {
  /** The variable without which it cannot work. */
  needs?: string;
  /** It is another spelling of a tool that is listed. */
  isAlias?: boolean;
  /** Asks the service behind it for its tools. `used` are those of the workflow's steps that it serves. */
  describe?(caller: Caller, used: string[]): Promise<ToolEntry[]>;
}

export const TRAITS = new WeakMap<object, Traits>();

export function withTraits<Handler extends object>(handler: Handler, traits: Traits): Handler {
  TRAITS.set(handler, traits);
  return handler;
}
