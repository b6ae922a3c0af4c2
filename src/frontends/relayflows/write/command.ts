// Shell code, which a spec holds as plain text.
import { shellQuote } from "../../../../runtime-lib/shell-quote.js";
import type { Command } from "../../../ir/expressions.js";
import { type Part, partsOfCommand } from "../../../ir/texts.js";
import type { Workflow } from "../../../ir/workflow.js";
import { fixedText } from "../../shared/fixed-values.js";
import { type CommandDraft, loseSetting } from "./draft.js";

export const INPUT_VARIABLE = "FLOWS_INPUT";

/** Means itself, whichever quotes it stands in. */
const PLAIN_WORD = /^[\w./][\w./-]*$/;
/** Would take in the word after it. */
const OPEN_END = /(\$\w*|\\|~)$/;

/** Gives nothing for a command with a value that only a run can tell, or that the shell could take for syntax. */
export function codeOf(command: Command, constants: Workflow["constants"]): string | undefined {
  return codeOfParts(partsOfCommand(command), constants);
}

export function codeOfParts(parts: Part[], constants: Workflow["constants"]): string | undefined {
  let code = "";
  for (const part of parts) {
    const text = typeof part === "string" ? part : (fixedText(part, constants) ?? "");
    if (typeof part !== "string" && (!PLAIN_WORD.test(text) || OPEN_END.test(code))) return undefined;
    code += text;
  }
  return code;
}

/** A command has no `cwd` or `env` in this format, so these lines begin it. */
export function placeOf(draft: CommandDraft): string {
  const { step, conversion, settled } = draft;
  const { constants } = conversion.workflow;
  settled.push("cwd", "env");
  const folder = fixedText(step.cwd, constants);
  if (step.cwd && folder === undefined) loseSetting(draft, "cwd", "In Relayflows, it must be a fixed text.");
  const lines = folder ? [`cd ${shellQuote(folder.replace(/^-/, "./-"))} || exit\n`] : [];
  for (const { key, value } of step.env ?? []) {
    if (key.text === INPUT_VARIABLE) continue;
    const text = fixedText(value, constants);
    if (text !== undefined && /^[A-Za-z_]\w*$/.test(key.text)) lines.push(`export ${key.text}=${shellQuote(text)}\n`);
    else {
      const why = `In Relayflows, a command gets values only in \`$${INPUT_VARIABLE}\`.`;
      conversion.lose(key.span, `The variable \`${key.text}\` of \`${step.id}\``, why);
    }
  }
  return lines.join("");
}
