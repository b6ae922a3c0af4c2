import type { Attempt } from "../engine/action.js";
import type { ModelCall } from "../steps/llm.js";
import { text } from "../values.js";

export interface Prompt {
  system?: string;
  user: string;
}

export function composePrompt({ prompt, input, docs, format }: ModelCall, feedback: Attempt["feedback"]): Prompt {
  const parts = [prompt];
  if (input !== undefined) parts.push(`Input:\n${JSON.stringify(input, null, 2)}`);
  if (format.mode !== "strict")
    parts.push(`Answer with JSON alone, matching this schema:\n${JSON.stringify(format.schema)}`);
  // An outage is nothing that the model could do better.
  if (feedback?.reason === "verification_failed") {
    if (feedback.output !== undefined) parts.push(`Your previous answer:\n${text(feedback.output)}`);
    parts.push(`That answer was not accepted. ${feedback.message}\nAnswer again, and put this right.`);
  }
  return { system: docs || undefined, user: parts.join("\n\n") };
}
