// Where a new workflow goes, and under what name.
import { existsSync, statSync } from "node:fs";
import { USUAL_PATHS } from "../frontends/usual-paths.js";
import { DEFAULT_FORMAT, FORMAT_NAMES, type FormatName } from "../frontends/writers.js";
import { UsageError } from "../support/usage-error.js";

/** A name that can be a file's too. Empty if `text` has no letter or digit. */
export const slugOf = (text: string): string => (text.match(/[\p{L}\p{N}_]+/gu) ?? []).join("-").slice(0, 60);

/** The format that was asked for, else the one that the output's name points to. */
export function formatFor(wanted: FormatName | undefined, output: string | undefined): FormatName {
  if (wanted || output === undefined) return wanted ?? DEFAULT_FORMAT;
  const format = FORMAT_NAMES.find((name) => USUAL_PATHS[name].ownNames.test(output));
  if (format) return format;
  const names = FORMAT_NAMES.map((name) => USUAL_PATHS[name].pathFor("NAME"));
  throw new UsageError(`The name ${output} points to no format. Their usual files are ${names.join(", ")}.`);
}

export function assertFree(path: string, force: boolean | undefined): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${path} is a folder.`);
  if (existsSync(path) && !force)
    throw new UsageError(`${path} exists. Pass --force to replace it, or choose another --name or --output.`);
}

/** The first of `name`, `name-2` and so on whose file is not there yet. */
export function unusedName(name: string, fileOf: (name: string) => string): string {
  let candidate = name;
  for (let number = 2; existsSync(fileOf(candidate)); number++) candidate = `${name}-${number}`;
  return candidate;
}
