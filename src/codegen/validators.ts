import { _, Ajv2020, type CodeKeywordDefinition } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import formats from "ajv-formats";
import { type JsonSchema, mapSchemas } from "../ir/schema.js";
import type { ValidatorSource } from "./program/module.js";

/** An optional field takes `null` as absent. With no `type`, this runs before defaults are filled in. */
const DROP_NULL: CodeKeywordDefinition = {
  keyword: "dropNull",
  code({ gen, data, schema }) {
    for (const name of schema as string[])
      gen.if(_`${data} && ${data}[${name}] === null`, () => gen.code(_`delete ${data}[${name}]`));
  },
};

/** Compiles the schemas into one ES module, so that no script carries a schema compiler. */
export function compileValidators(sources: ValidatorSource[]): string {
  const ajv = new Ajv2020({
    code: { source: true, esm: true },
    allErrors: true,
    ownProperties: true,
    useDefaults: true,
    // The runtime words each kind of violation once.
    messages: false,
    // The frontend has checked the schemas, and can say where they are wrong.
    strict: false,
    meta: false,
    validateSchema: false,
    logger: false,
    keywords: [DROP_NULL],
  });
  // The 2020 dialect turns both on, and every validator would carry their bookkeeping.
  ajv.opts.dynamicRef = false;
  ajv.opts.unevaluated = sources.some(({ schema }) => JSON.stringify(schema).includes('"unevaluated'));
  formats.default(ajv, { keywords: false });
  for (const source of sources) {
    const prepared = mapSchemas(source.schema, (part) => forValidator(part, source));
    ajv.addSchema(prepared, source.name);
  }
  return withSharedReporting(standalone.default(ajv, Object.fromEntries(sources.map(({ name }) => [name, name]))));
}

/** A validator may embed its schema, so what it has no use for is left out. */
function forValidator(
  { description: _description, default: fallback, ...schema }: JsonSchema,
  { fillsDefaults, keepsNull }: ValidatorSource,
): JsonSchema {
  const optional = Object.keys(schema.properties ?? {}).filter((name) => !schema.required?.includes(name));
  return {
    ...schema,
    ...(!keepsNull && optional.length > 0 && { dropNull: optional }),
    ...(fillsDefaults && fallback !== undefined && { default: fallback }),
  };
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
