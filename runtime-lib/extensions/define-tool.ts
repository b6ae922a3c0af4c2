import type { Untyped } from "../values.js";
import type { ToolEntry } from "./foreign-tools.js";
import type { ToolHandler } from "./types.js";

interface Words {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
  object: Record<string, Untyped>;
  any: Untyped;
}

type Flat<T> = { [Key in keyof T]: T[Key] } & {};

type Shorthand<Fields> = Flat<
  { -readonly [Key in keyof Fields as Key extends `${string}?` ? never : Key]: ValueOf<Fields[Key]> } & {
    -readonly [Key in keyof Fields as Key extends `${infer Name}?` ? Name : never]?: ValueOf<Fields[Key]>;
  }
>;

type Properties<Fields, Needed> = Flat<
  { -readonly [Key in keyof Fields as Key extends Needed ? Key : never]: ValueOf<Fields[Key]> } & {
    -readonly [Key in keyof Fields as Key extends Needed ? never : Key]?: ValueOf<Fields[Key]>;
  }
>;

/** The values that a schema takes, whether it is in shorthand or JSON Schema. */
// biome-ignore format: one case a line
export type ValueOf<Schema> =
  Schema extends keyof Words ? Words[Schema] :
  Schema extends readonly [infer Item] ? ValueOf<Item>[] :
  Schema extends { enum: readonly (infer Choice)[] } ? Choice :
  Schema extends { anyOf: readonly (infer Option)[] } | { oneOf: readonly (infer Option)[] } ? ValueOf<Option> :
  Schema extends { type: "array"; items: infer Item } ? ValueOf<Item>[] :
  Schema extends { type: "object"; properties: infer Fields } ?
    Properties<Fields, Schema extends { required: readonly (infer Name)[] } ? Name : never> :
  Schema extends { type: infer Word extends keyof Words } ?
    (Exclude<keyof Schema, "type"> extends infer Others extends keyof Schema ?
      ([Others] extends [never] ? Words[Word] :
        Schema[Others] extends keyof Words | object ? Shorthand<Schema> : Words[Word]) : never) :
  Schema extends object ? Shorthand<Schema> : Untyped;

export interface ToolDefinition<Input, Output> extends Pick<ToolEntry, "description" | "annotations"> {
  inputSchema: Input;
  outputSchema: Output;
  run: ToolHandler<ValueOf<Input>, ValueOf<Output>>;
}

/** A tool whose schemas type both its own code and the steps that call it. */
export function defineTool<const Input, const Output>({
  run,
  ...entry
}: ToolDefinition<Input, Output>): typeof run & { entry: Omit<ToolEntry, "name"> } {
  const handler: typeof run = (input, context) => run(input, context);
  return Object.assign(handler, { entry });
}
