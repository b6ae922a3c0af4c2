import { type Command, Option } from "commander";

/** Adds commands to `wfc`. An action loads its code only when it is called, and hands its exit code to `finish`. */
export type Declare = (wfc: Command, finish: (exitCode: number) => void) => void;

export const runtimeOption = (): Option =>
  new Option("--runtime <module>", "a JavaScript or TypeScript module with your own tools, providers and hooks");

/** For an option that can be repeated. Its `--no-` form leaves `false`. */
export const collect = (value: string, earlier: string[] | false | undefined): string[] => [...(earlier || []), value];
