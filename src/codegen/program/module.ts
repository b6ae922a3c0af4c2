import type * as Runtime from "../../../runtime-lib/index.js";
import type * as Integrations from "../../../runtime-lib/integrations.js";
import { MODULE_NAME } from "../../bundling/runtime-modules.js";
import type { ValidatorSource } from "../../check/ajv.js";
import type { JsonSchema } from "../../ir/schema.js";
import { type Type, widen } from "../../ir/types.js";
import type { Hosting } from "../target.js";
import { arrow, call } from "./code.js";
import { Names } from "./names.js";

export type RuntimeValue = keyof typeof Runtime;
type RuntimeType = "AnswerFormat" | "Meta" | "Model" | "Outcome";

export interface Constant {
  name: string;
  type?: string;
  code: string;
}

/** The top level of the program. Code asks for what it needs here, and each thing is declared once. */
export class ProgramModule {
  readonly names = new Names();
  /** From the runtime's name to the local one, which differs if a step took that first. */
  readonly imports = new Map<string, { local: string; isType: boolean }>();
  /** The same, for what comes from "wfc/integrations". */
  readonly integrations = new Map<string, string>();
  readonly types = new Map<string, Type>();
  readonly constants = new Map<string, Constant>();
  readonly validators = new Map<string, ValidatorSource>();

  constructor(
    private readonly isForPeople: boolean,
    readonly hosting?: Hosting,
    /** What the program imports the runtime module as. */
    readonly runtimeSpecifier = MODULE_NAME,
    readonly hasReferences = false,
  ) {}

  get isRehearsal(): boolean {
    return this.hosting === "rehearse";
  }

  /**
   * A function that is called once.
   * V8 compiles one in parentheses with the code around it, and saves a second parse.
   */
  deferred(result: string): string {
    return this.isForPeople ? arrow("", result) : `(function () { return ${result}; })`;
  }

  /** The same for an `async` function with a block. */
  body(parameters: string, statements: string): string {
    return this.isForPeople
      ? `async (${parameters}) => ${statements}`
      : `(async function (${parameters}) ${statements})`;
  }

  use(name: RuntimeValue): string {
    return this.import(name, false);
  }

  useIntegration(name: keyof typeof Integrations): string {
    const local = this.integrations.get(name) ?? this.names.unique(name);
    this.integrations.set(name, local);
    return local;
  }

  useType(name: RuntimeType): string {
    return this.import(name, true);
  }

  /** A name for `type`, unless it is as quick to read as a name. */
  type(hint: string, type: Type): string {
    return plainSpelling(widen(type)) ?? this.namedType(hint, type);
  }

  namedType(hint: string, type: Type): string {
    const name = this.names.type(hint);
    this.types.set(name, type);
    return name;
  }

  constant(hint: string, code: string, type?: string): string {
    const key = `${type} ${code}`;
    const constant = this.constants.get(key) ?? { name: this.names.value(hint), code, type };
    this.constants.set(key, constant);
    return constant.name;
  }

  validator(hint: string, schema: JsonSchema, { fillsDefaults = false, keepsNull = false } = {}): string {
    const key = JSON.stringify([schema, fillsDefaults, keepsNull]);
    const validator = this.validators.get(key) ?? {
      name: this.names.value(`valid ${hint}`),
      schema,
      fillsDefaults,
      keepsNull,
    };
    this.validators.set(key, validator);
    const code = `validators.${validator.name}`;
    return this.isRehearsal ? call(this.use("lenient"), code) : code;
  }

  private import(name: string, isType: boolean): string {
    const entry = this.imports.get(name) ?? { local: this.names.unique(name), isType };
    this.imports.set(name, entry);
    return entry.local;
  }
}

function plainSpelling(type: Type): string | undefined {
  if (type.kind === "string" || type.kind === "number" || type.kind === "boolean") return type.kind;
  if (type.kind === "union" && type.members.length === 0) return "never";
  const item = type.kind === "array" && !type.positions ? plainSpelling(type.item) : undefined;
  return item && `${item}[]`;
}
