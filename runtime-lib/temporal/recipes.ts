// A task is a closure, which cannot be sent to an activity. How it was made can: `shell({ script: "make" })`.
// The program's imports pass through `enlist`, in the workflow and in the worker alike, so both know the same names.
import { valueOfString } from "../journal/payloads.js";
import { isRecord } from "../values.js";

/** JSON, in which an object with the key `$` stands for something else. */
export type Recipe = unknown;

type Tagged =
  | { $: "part"; name: string }
  | { $: "call"; name: string; args: Recipe[] }
  | { $: "regexp"; source: string; flags: string }
  | { $: "object"; entries: [string, Recipe][] }
  | { $: "undefined" };

const parts = new Map<string, unknown>();
const origins = new WeakMap<object, { name: string; args?: unknown[] }>();
let isLoading = true;

const isCode = (value: unknown): value is object =>
  typeof value === "function" || (isRecord(value) && Object.values(value).some((field) => typeof field === "function"));

/** Makes `part` known by `name`. */
export function christen<Part>(name: string, part: Part): Part {
  parts.set(name, part);
  if (isCode(part)) origins.set(part, { name });
  return part;
}

/** As `christen`, and a function also notes the arguments from which it has made any code. */
export function enlist<Part>(name: string, part: Part): Part {
  if (typeof part !== "function") return christen(name, part);
  const noting = (...args: unknown[]): unknown => {
    const made: unknown = part(...args);
    if (!isCode(made) || origins.has(made)) return made;
    // The program's constants keep their identity: an MCP server is one connection.
    if (isLoading) return christen(`#${parts.size}`, made);
    origins.set(made, { name, args });
    return made;
  };
  return christen(name, noting as Part);
}

/** An activity gets, in place of `standIn`, what the part `name` gives for `args`. */
export function postpone<StandIn extends object>(standIn: StandIn, name: string, args: unknown[]): StandIn {
  origins.set(standIn, { name, args });
  return standIn;
}

/** The program's top level has run. */
export function endLoading(): void {
  isLoading = false;
}

export const nameOf = (part: object): string | undefined => origins.get(part)?.name;

export const argumentsOf = (made: object): unknown[] | undefined => origins.get(made)?.args;

export function recipeOf(value: unknown): Recipe {
  if (value === undefined) return { $: "undefined" } satisfies Tagged;
  if (value === null || (typeof value !== "object" && typeof value !== "function")) return value;
  if (Array.isArray(value)) return value.map(recipeOf);
  if (value instanceof RegExp) return { $: "regexp", source: value.source, flags: value.flags } satisfies Tagged;
  const { name, args } = origins.get(value) ?? {};
  if (name !== undefined)
    return (args ? { $: "call", name, args: args.map(recipeOf) } : { $: "part", name }) satisfies Tagged;
  if (typeof value === "function") throw new Error(`The function ${value.name} cannot be sent to an activity.`);
  const entries = Object.entries(value).flatMap(([key, field]): [string, Recipe][] =>
    field === undefined ? [] : [[key, recipeOf(field)]],
  );
  return "$" in value ? ({ $: "object", entries } satisfies Tagged) : Object.fromEntries(entries);
}

/** Makes the value again, with each of its texts passed through `restore`. */
export function follow<Made>(whole: Recipe, restore: (text: string) => string): Made {
  const objectOf = (entries: [string, Recipe][]) =>
    Object.fromEntries(entries.map(([key, field]) => [restore(key), make(field)]));
  const make = (recipe: Recipe): unknown => {
    if (typeof recipe === "string") return valueOfString(recipe, restore(recipe));
    if (Array.isArray(recipe)) return recipe.map(make);
    if (!isRecord(recipe)) return recipe;
    if (!("$" in recipe)) return objectOf(Object.entries(recipe));
    const tagged = recipe as Tagged;
    switch (tagged.$) {
      case "part":
        return parts.get(tagged.name);
      case "call":
        return (parts.get(tagged.name) as (...args: unknown[]) => unknown)(...tagged.args.map(make));
      case "regexp":
        return new RegExp(restore(tagged.source), tagged.flags);
      case "object":
        return objectOf(tagged.entries);
      case "undefined":
        return undefined;
    }
  };
  return make(whole) as Made;
}
