import { messageOf } from "../../runtime-lib/errors.js";
import type { OutputFile } from "../codegen/generate.js";
import { replaceFiles } from "../replace-files.js";
import { tell } from "./output.js";

/** A failure is told, as one of `output`. */
export function writeFiles(files: OutputFile[], output: string): boolean {
  try {
    replaceFiles(files);
    return true;
  } catch (error) {
    tell(`Cannot write ${output}: ${messageOf(error)}`);
    return false;
  }
}
