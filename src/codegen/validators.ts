import standalone from "ajv/dist/standalone/index.js";
import { ajvWith, type ValidatorSource } from "../check/ajv.js";

/** Compiles the schemas into one ES module, so that no script carries a schema compiler. */
export function compileValidators(sources: ValidatorSource[]): string {
  const ajv = ajvWith(sources);
  return withSharedReporting(standalone.default(ajv, Object.fromEntries(sources.map(({ name }) => [name, name]))));
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const CODE = `(?:${STRING}|[^";])*?`;
/** Strings are matched first and kept, so that no text of a schema is taken for code. */
const REPORT_OR_STRING = new RegExp(
  String.raw`${STRING}|const (err\d+) = \{instancePath(?::(${CODE}))?,schemaPath:${STRING},keyword:(${STRING}),params:(\{${CODE}\})\};` +
    String.raw`if\(vErrors === null\)\{vErrors = \[\1\];\}else \{vErrors\.push\(\1\);\}errors\+\+;`,
  "gs",
);
const REPORT = "const report = (list, instancePath, keyword, params) => list.push({ instancePath, keyword, params });";

/**
 * Ajv spells out the reporting of each violation in place, which is two thirds of its output. This makes each a call.
 * A report in any other form is left as it is, and still works.
 */
function withSharedReporting(code: string): string {
  const shortened = code.replace(REPORT_OR_STRING, (match, isReport, path = "instancePath", keyword, params) =>
    isReport ? `errors = report(vErrors ??= [], ${path}, ${keyword}, ${params});` : match,
  );
  return `${shortened}\n${REPORT}`;
}
