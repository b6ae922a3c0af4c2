import { mapStrings } from "./values.js";

interface Violation {
  instancePath: string;
  keyword: string;
  params: Record<string, unknown>;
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

function describe({ instancePath, keyword, params }: Violation): string {
  const place = instancePath
    .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
    .replace(/^\//, "")
    .replaceAll("/", ".");
  const within = (name: unknown) => (place ? `${place}.${name}` : name);
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if ("missingProperty" in params) return `${within(params.missingProperty)} is missing`;
  if (extra !== undefined) return `${within(extra)} is not declared`;
  return `${place || "the value"} ${ruleOf(keyword, params)}`;
}

/** Validators are compiled without messages, so that a script holds each wording once. */
function ruleOf(keyword: string, params: Violation["params"]): string {
  const { type, allowedValues, allowedValue, comparison, limit, pattern, format } = params;
  if (keyword === "type") return `must be ${[type].flat().join(" or ")}`;
  if (keyword === "enum") return `must be one of ${JSON.stringify(allowedValues)}`;
  if (keyword === "const") return `must be ${JSON.stringify(allowedValue)}`;
  if (keyword === "pattern") return `must match /${pattern}/`;
  if (keyword === "format") return `must be a valid ${format}`;
  if (comparison) return `must be ${comparison} ${limit}`;
  const [, bound, unit] = /^(min|max)(Length|Items|Properties)$/.exec(keyword) ?? [];
  if (!unit) return `breaks the schema's \`${keyword}\`${"multipleOf" in params ? ` of ${params.multipleOf}` : ""}`;
  return `must have at ${bound === "min" ? "least" : "most"} ${limit} ${unit === "Length" ? "characters" : unit.toLowerCase()}`;
}

/** A validator for a shape that is too simple to be worth compiling. */
export function shapeValidator(type: string, fits: (value: unknown) => boolean): Validator {
  return Object.assign(fits, { errors: [{ instancePath: "", keyword: "type", params: { type } }] });
}
