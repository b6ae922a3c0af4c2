// What a program that is built for a dry run has around its expressions, so that placeholders pass through them.
import type { Host } from "./engine/host.js";
import type { Scope } from "./engine/scope.js";
import { aroundUnknowns, holdsUnknown, isUnknown, placeholder } from "./placeholders.js";
import { webAddress } from "./services/url.js";
import type { Validator } from "./validator.js";

export interface RehearsalHost extends Host {
  /** Which way the condition `source` of the step at `path` goes. `known` is absent if only a run can tell. */
  decide(path: string, source: string, known: boolean | undefined): boolean;
  /** The step at `path` goes on as if `source` had some value. */
  assume(path: string, source: string): void;
}

/** For each expression that is being evaluated, the values of the operands that it has come to. */
const open: unknown[][] = [];

/** Gives nothing if an operand leaves the value in doubt, whatever the expression made of that. */
function unlessDoubtful<T>(evaluate: () => T, isDoubt: (operand: unknown) => boolean): { value: T } | undefined {
  const operands: unknown[] = [];
  open.push(operands);
  try {
    const value = evaluate();
    return operands.some(isDoubt) ? undefined : { value };
  } catch (error) {
    if (operands.some(isDoubt)) return undefined;
    throw error;
  } finally {
    open.pop();
  }
}

function handUp<T>(value: T): T {
  open.at(-1)?.push(value);
  return value;
}

const valueOr = (label: string, known: { value: unknown } | undefined) =>
  handUp(known ? known.value : placeholder(label));

export const unknownValue = (label: string): unknown => valueOr(label, undefined);

/** A field or an item can be known where others beside it are not. */
export const readValue = (label: string, read: () => unknown): unknown =>
  valueOr(label, unlessDoubtful(read, isUnknown));

export const computedValue = (label: string, compute: () => unknown): unknown =>
  valueOr(label, unlessDoubtful(compute, holdsUnknown));

const hostOf = (run: Scope) => run.session.host as RehearsalHost;

/** `assumed` settles a condition that must not be tried both ways, as a loop's. */
export function condition(run: Scope, id: string, source: string, test: () => boolean, assumed?: boolean): boolean {
  // As part of a larger expression, it only passes its doubt on.
  if (open.length > 0) return test();
  // Whether an array or an object is there does not depend on what it holds.
  const known = unlessDoubtful(test, isUnknown)?.value;
  if (assumed === undefined) return hostOf(run).decide(run.pathOf(id), source, known);
  if (known === undefined) hostOf(run).assume(run.pathOf(id), source);
  return known ?? assumed;
}

/** For a setting that the engine itself acts on, such as the items of a fan-out. */
export function assuming(run: Scope, id: string, source: string, value: unknown, assumed: unknown): unknown {
  if (!isUnknown(value)) return value;
  hostOf(run).assume(run.pathOf(id), source);
  return assumed;
}

/** In place of `webAddress`. */
export const rehearsedAddress = (written: TemplateStringsArray, ...values: string[]): string =>
  aroundUnknowns(values, (...known) => webAddress(written, ...known));

/** Takes a value that holds placeholders on trust. */
export function lenient(validate: Validator): Validator {
  const check: Validator = (value) => {
    const isValid = validate(value) || holdsUnknown(value);
    check.errors = validate.errors;
    return isValid;
  };
  return check;
}
