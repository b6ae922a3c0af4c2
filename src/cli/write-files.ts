import { messageOf } from "../../runtime-lib/errors.js";
import { type FileToWrite, replaceFiles } from "../support/replace-files.js";
import { EXIT, print, tell } from "./output.js";

/** A failure is told, as one of `output`. */
export function writeFiles(files: FileToWrite[], output: string): boolean {
  try {
    replaceFiles(files);
    return true;
  } catch (error) {
    tell(`Cannot write ${output}: ${messageOf(error)}`);
    return false;
  }
}

/** Writes a command's result to the file that `-o` names, or else to stdout. Gives the exit code. */
export function deliver(text: string, output: string | undefined, mode?: number): number {
  if (output === undefined) print(text);
  else if (writeFiles([{ path: output, text: `${text}\n`, mode }], output)) tell(`Wrote ${output}.`);
  else return EXIT.failure;
  return EXIT.success;
}
