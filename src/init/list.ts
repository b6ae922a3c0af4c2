import { frontmatterOf } from "../../runtime-lib/frontmatter.js";
import { USUAL_PATHS } from "../frontends/usual-paths.js";
import { DEFAULT_FORMAT, FORMAT_NAMES, type FormatName } from "../frontends/writers.js";
import { alignColumns } from "../support/columns.js";
import { type Fitted, fitTemplate, rankTemplates, type Situation } from "./choose.js";

/** What `wfc init --list` prints: the templates that the format can say, the best for this project first. */
export async function templateList(situation: Situation, wanted: FormatName | undefined): Promise<string> {
  const rows = [["TEMPLATE", "FORMATS", "STILL NEEDS"]];
  const descriptions = [""];
  for (const template of rankTemplates(situation)) {
    const fits = new Map<FormatName, Fitted>();
    for (const format of FORMAT_NAMES) {
      const fitted = await fitTemplate(template, situation, { format, path: USUAL_PATHS[format].pathFor(template.id) });
      if (fitted.text !== undefined) fits.set(format, fitted);
    }
    const shown = fits.get(wanted ?? DEFAULT_FORMAT);
    if (!shown) continue;
    rows.push([
      template.id,
      fits.size === FORMAT_NAMES.length ? "all" : [...fits.keys()].join(", "),
      shown.lacks.join(", "),
    ]);
    descriptions.push(`\n  ${frontmatterOf(shown.markdown).get("description")}`);
  }
  return alignColumns(rows)
    .map((line, index) => line + descriptions[index])
    .join("\n");
}
