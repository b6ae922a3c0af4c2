import { field } from "../../../runtime-lib/values.js";
import type { DataFormat } from "../formats.js";
import { childOf, itemsOf } from "../shared/lookup.js";
import { toJson } from "../shared/tree.js";
import { STEP_TYPES } from "./context.js";
import { VERSION } from "./keys.js";
import { isObsolete, readSpec } from "./spec.js";

export const relayflows: DataFormat = {
  looksLike: `a Relayflows spec (\`version: '${VERSION}'\` and \`steps\`)`,

  recognises(root, { path }) {
    if (/\.flow\.\w+$/i.test(path) || isObsolete(root)) return true;
    const version = childOf(root, "version");
    const steps = itemsOf(root, "steps").map(toJson);
    if (steps.some((step) => STEP_TYPES.some((type) => type === field(step, "type")))) return true;
    if (!version || !childOf(root, "steps")) return false;
    return toJson(version) === VERSION || steps.some((step) => field(step, "id") !== undefined);
  },

  read: readSpec,
};
