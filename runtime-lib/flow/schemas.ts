// A flow's schemas exist only once its code runs, so this is the one kind of script that carries a schema compiler.
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Ajv } from "ajv/dist/ajv.js";
import { messageOf } from "../errors.js";
import type { Validator } from "../validator.js";
import { FlowError } from "./failures.js";

const OPTIONS = { allErrors: true, ownProperties: true, strict: false, validateFormats: false, logger: false } as const;

/** By the schema's text, since a call in a loop makes its schema anew each time. */
const compiled = new Map<string, Validator>();

export function compileSchema(schema: object): Validator {
  const json = JSON.stringify(schema);
  const validate = compiled.get(json) ?? compile(json);
  compiled.set(json, validate);
  return validate;
}

function compile(json: string): Validator {
  const { $schema: dialect = "", ...schema } = JSON.parse(json);
  const Compiler = /draft-0\d/.test(dialect) ? Ajv : /2019-09/.test(dialect) ? Ajv2019 : Ajv2020;
  try {
    return new Compiler(OPTIONS).compile(schema);
  } catch (error) {
    throw new FlowError("invalid_spec", `\`output\` of f.llm is not a valid schema: ${messageOf(error)}`);
  }
}
