// A module of its own, so that a script with no `parse=json` can leave the parser out.
import { parseExactJson } from "../exact-json.js";

export const parseOutput = (stdout: string): unknown => parseExactJson(stdout.trim());
