import { mapStrings } from "./values.js";

interface Violation {
  instancePath: string;
  keyword: string;
  params: Record<string, unknown>;
  message?: string;
}

/** A schema, compiled ahead of time by ajv. It fills in defaults and drops the `null`s of optional fields. */
export interface Validator {
  (value: unknown): boolean;
  errors?: Violation[] | null;
}

const VIOLATIONS_SHOWN = 8;

/** Gives a normalised copy of `value`, or throws what `reject` makes of the ways it breaks the schema. */
export function conform<T>(value: unknown, validate: Validator | undefined, reject: (problems: string) => Error): T {
  // Validators edit what they are given, and `value` may be part of another step's result.
  const copy = mapStrings(value, (string) => string);
  if (!validate || validate(copy)) return copy as T;
  const problems = [...new Set(validate.errors?.map(describe))];
  const hidden = problems.length - VIOLATIONS_SHOWN;
  throw reject(problems.slice(0, VIOLATIONS_SHOWN).join("; ") + (hidden > 0 ? `; and ${hidden} more` : ""));
}

function describe({ instancePath, keyword, params, message }: Violation): string {
  const place = instancePath
    .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
    .replace(/^\//, "")
    .replaceAll("/", ".");
  const within = (name: unknown) => (place ? `${place}.${name}` : name);
  if (keyword === "required") return `${within(params.missingProperty)} is missing`;
  if (keyword === "additionalProperties") return `${within(params.additionalProperty)} is not declared`;
  const rule = keyword === "enum" ? `must be one of ${JSON.stringify(params.allowedValues)}` : message;
  return `${place || "the value"} ${rule}`;
}
