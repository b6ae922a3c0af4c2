import { basename } from "node:path";
import { claude } from "../../agents/clis/claude.js";
import { codex } from "../../agents/clis/codex.js";
import { cursor } from "../../agents/clis/cursor.js";
import { opencode } from "../../agents/clis/opencode.js";
import { wrapper } from "../../agents/clis/wrapper.js";
import type { AgentProgram } from "../../agents/programs.js";
import type { Price } from "../../models/price.js";
import { shapeValidator } from "../../validator.js";
import { field } from "../../values.js";
import { FlowError } from "../failures.js";
import type { FlowFile } from "../load.js";
import type { CliOptions } from "../types.js";

/** By model, for a CLI that reports tokens but no cost. */
export type Prices = Record<string, Price>;

/** For a result that a person gives in place of an interrupted call's. */
export const HAS_SUMMARY = shapeValidator(
  "{ summary: string }",
  (value) => typeof field(value, "summary") === "string",
);

/** The CLI and the model of a call: its own, or those of flows.json. */
export function chooseCli(file: FlowFile, { cli, model }: CliOptions, prices: Prices = {}) {
  const program: AgentProgram | undefined =
    cli === undefined ? file.defaultCli : (field(file.clis, cli) ?? programOf(cli));
  if (!program) throw new FlowError("cli_unresolved", "This call names no `cli`, and no flows.json gives one.");
  if (model !== undefined && file.models && !file.models.includes(model))
    throw new FlowError("model_unknown", `${model} is not among the \`models\` of flows.json.`);
  const price: Price | undefined = program.cli === codex ? field(prices, model ?? "") : undefined;
  return { ...program, model, price };
}

function programOf(program: string): AgentProgram {
  if (program === "cursor") return { cli: cursor };
  const known = [claude, codex, opencode, cursor].find((cli) => cli.programs.includes(basename(program)));
  return { cli: known ?? wrapper, program };
}
