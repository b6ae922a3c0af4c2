import type { Check } from "../../engine/action.js";
import { messageOf } from "../../errors.js";
import { readAnswer } from "../../models/answer.js";
import { agent } from "../../steps/agent.js";
import type { Call } from "../call.js";
import { included, type Kit } from "../kit.js";
import type { FlowFile } from "../load.js";
import type { LlmOptions } from "../types.js";
import { chooseCli, HAS_SUMMARY } from "./cli.js";

interface Reply {
  summary: string;
}

export function llmCall(file: FlowFile, kit: Kit, question: string, options?: LlmOptions): Call<Reply, unknown> {
  const schema = options && { ...options.output };
  const validate = schema && included(kit.compileSchema, "output")(schema);
  const prompt = schema
    ? `${question}\n\nAnswer with JSON alone, matching this schema:\n${JSON.stringify(schema)}`
    : question;
  const task = agent<Reply>({
    ...chooseCli(file, options ?? {}, kit.prices),
    prompt,
    allowedTools: [],
    restarts: { times: 1, on: "crash" },
  });

  const value = ({ summary }: Reply): unknown =>
    schema && validate ? readAnswer(summary, { schema, mode: "json" }, validate) : summary;
  const read = (reply: Reply): { output?: unknown; miss?: string } => {
    try {
      return { output: value(reply) };
    } catch (error) {
      return { miss: messageOf(error) };
    }
  };
  return {
    lane: "llm",
    action: { ...task, inputs: Object(task.inputs), validate: HAS_SUMMARY },
    options: { verify: (reply): Check[] => [() => read(reply).miss] },
    value,
    output: (reply) => read(reply).output,
  };
}
