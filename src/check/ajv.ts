// Ajv as scripts' validators are compiled with it, so that the checker judges a value as a run would.
import { _, Ajv2020, type CodeKeywordDefinition } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { type JsonSchema, mapSchemas } from "../ir/schema.js";

export interface ValidatorSource {
  name: string;
  schema: JsonSchema;
  fillsDefaults: boolean;
  /** An optional field's `null` is judged like any value, and not taken as absent. */
  keepsNull?: boolean;
}

/** An optional field takes `null` as absent. With no `type`, this runs before defaults are filled in. */
const DROP_NULL: CodeKeywordDefinition = {
  keyword: "dropNull",
  code({ gen, data, schema }) {
    for (const name of schema as string[])
      gen.if(_`${data} && ${data}[${name}] === null`, () => gen.code(_`delete ${data}[${name}]`));
  },
};

export function ajvWith(sources: ValidatorSource[]): Ajv2020 {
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
  return ajv;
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
