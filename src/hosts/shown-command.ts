import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { field, text } from "../../runtime-lib/values.js";
import type { Place } from "./step-table.js";

/** A variable that stands between two single-quoted stretches, alone in double quotes, or inside some. */
const VARIABLE = /'"\$\{wfc_(\d+)\}"'|"\$\{?wfc_(\d+)\}?"|\$\{wfc_(\d+)\}/g;

/** A shell step's command with its values put in, for a person to read. What runs takes them as variables. */
export function shownCommand(inputs: unknown, place: Place | undefined): string {
  const source = place?.step.kind === "shell" ? place.analysis.scripts.get(place.step.command)?.source : undefined;
  if (source === undefined) return text(field(inputs, "command"));
  return source.replace(VARIABLE, (whole, inSingle?: string, alone?: string, inDouble?: string) => {
    const values: unknown[] = field(inputs, "values") ?? [];
    const index = Number(inSingle ?? alone ?? inDouble) - 1;
    if (index >= values.length) return whole;
    const value = text(values[index]);
    if (alone) return shellQuote(value);
    return inSingle ? value.replaceAll("'", "'\\''") : value.replace(/["$`\\]/g, "\\$&");
  });
}
