import { Refusal } from "./errors.js";
import { Secrets } from "./secrets.js";
import { readDotEnv, storedKey } from "./stored-settings.js";
import type { Meta } from "./workflow.js";

export type Variables = Record<string, string | undefined>;

export const SECRET_NAME = /_(KEY|TOKEN|SECRET|PASSWORD)$/i;
const SHORTEST_GUESSED_SECRET = 8;

/** The variables that a run can see, and which of them are secret. */
export class Environment {
  /** The process's variables, then `.env`, then stored credentials. */
  readonly settings: Variables;
  /** What commands inherit: the process's variables, the declared secrets, and the workflow's own variables. */
  inherited: Variables = {};
  readonly secrets: Secrets;
  /** The folder that steps work in. */
  cwd = process.cwd();
  /** From `--env`. */
  given: Variables | undefined;
  readonly #base: Variables;

  constructor(
    private readonly meta: Meta,
    given?: Variables,
  ) {
    const { keys = [], secrets: declared = [], variables } = meta;
    const own = { ...process.env };
    const dotEnv = keys.length > 0 || declared.length > 0 || variables ? readDotEnv() : undefined;
    this.#base = variables ? { ...own, ...variables, ...dotEnv } : own;
    this.settings = { ...this.#base, ...given };
    for (const [name, value] of Object.entries(dotEnv ?? {})) this.settings[name] ||= value;
    for (const key of keys) this.settings[key.variable] ||= storedKey(this.settings.HOME, key);
    for (const name of declared) this.#base[name] = this.settings[name];
    this.give(given);

    const guessed = Object.keys(this.settings).filter(
      (name) => SECRET_NAME.test(name) && (this.settings[name]?.length ?? 0) >= SHORTEST_GUESSED_SECRET,
    );
    this.secrets = new Secrets([...declared, ...guessed.sort()], this.settings);
  }

  give(given: Variables | undefined): void {
    this.given = given;
    this.inherited = given ? { ...this.#base, ...given } : this.#base;
  }

  /** Refuses a run that would stop half-way for want of something that can be seen now. */
  assertSufficient(): void {
    const { keys = [], secrets = [] } = this.meta;
    const needed = [...keys.flatMap((key) => (key.isOptional ? [] : key.variable)), ...secrets];
    const missing = needed.filter((name) => !this.settings[name]);
    if (missing.length > 0) {
      throw new Refusal(`This workflow needs ${missing.join(" and ")}. Set it in the environment or in .env.`);
    }
    if (this.meta.hasTransforms && this.settings.RUNEFLOW_DISABLE_TRANSFORM === "1") {
      throw new Refusal("This workflow has a transform step, which RUNEFLOW_DISABLE_TRANSFORM=1 forbids.");
    }
  }
}
