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
    code: { source: true, esm: true, optimize: false },
    allErrors: true,
    ownProperties: true,
    useDefaults: true,
    // The frontend has checked the schemas, and can say where they are wrong.
    strict: false,
    meta: false,
    validateSchema: false,
    logger: false,
    keywords: [DROP_NULL],
  });
  formats.default(ajv, { keywords: false });
  for (const { name, schema, fillsDefaults } of sources)
    ajv.addSchema(
      mapSchemas(schema, (part) => forValidator(part, fillsDefaults)),
      name,
    );
  return standalone.default(ajv, Object.fromEntries(sources.map(({ name }) => [name, name])));
}

/** Each validator embeds its schema, so what it has no use for is left out. */
function forValidator(
  { description: _description, default: fallback, ...schema }: JsonSchema,
  fillsDefaults: boolean,
): JsonSchema {
  const optional = Object.keys(schema.properties ?? {}).filter((name) => !schema.required?.includes(name));
  return {
    ...schema,
    ...(optional.length > 0 && { dropNull: optional }),
    ...(fillsDefaults && fallback !== undefined && { default: fallback }),
  };
}
