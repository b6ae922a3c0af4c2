import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";

/** Lays TypeScript out for a person to read. A script is minified, and never pays for this. */
export function prettify(typescript: string): Promise<string> {
  return format(typescript, {
    parser: "babel-ts",
    plugins: [babel, estree as object],
    printWidth: 120,
    embeddedLanguageFormatting: "off",
  });
}
