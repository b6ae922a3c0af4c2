// The frontmatter keys that say where and how a run works.
import type { RunSettings } from "../../ir/workflow.js";
import type { Fields } from "../shared/fields.js";

export const RUN_KEYS = ["env", "artifacts", "worktree", "checkpoint", "prompt_flag"];

const RUN_ID = /\{\{\s*run\.id\s*\}\}/;

export function readRunSettings(fields: Fields, name: string): RunSettings {
  const variables = fields.has("env")
    ? (fields.entries("env") ?? []).map(({ key, value }) => [
        key.text,
        fields.scalar(key.text, "a text", value)?.text.value ?? "",
      ])
    : undefined;
  const detailed =
    fields.node("checkpoint")?.kind === "mapping" ? fields.nested("checkpoint", ["file", "name"]) : undefined;
  const file = detailed
    ? detailed.name("file", detailed.required("file", "state.json"))?.text
    : fields.string("checkpoint");
  return {
    variables: variables && Object.fromEntries(variables),
    artifacts: fields.string("artifacts"),
    worktree: readWorktree(fields),
    checkpoint: file === undefined ? undefined : { file, name: detailed?.string("name") ?? name },
    promptIsInput: fields.choice("prompt_flag", ["answers", "input"]) === "input" || undefined,
  };
}

function readWorktree(owner: Fields): RunSettings["worktree"] {
  if (owner.node("worktree")?.kind !== "mapping")
    return owner.boolean("worktree") ? { branch: ["wfc/", ""] } : undefined;
  const fields = owner.nested("worktree", ["branch"]);
  const scalar = fields?.scalar("branch");
  const branch = scalar?.text.value.split(RUN_ID) ?? ["wfc/", ""];
  if (scalar && !/^\w[\w./+-]*$/.test(branch.join("id")))
    fields?.reject("branch", scalar, "the name of a branch", "Its only placeholder can be `{{ run.id }}`.");
  return { branch };
}
