import { basename, dirname, resolve } from "node:path";
import { field } from "../../../runtime-lib/values.js";
import type { DataFormat } from "../formats.js";
import { toJson } from "../shared/tree.js";
import { lower } from "./lower.js";
import { readDefinition } from "./read.js";

const TYPES_OF_OTHER_FORMATS: unknown[] = ["deterministic", "llm", "agent"];

export const runner: DataFormat = {
  looksLike: "workflow-runner JSON (`steps`, each with an `id` and a `prompt`)",

  recognises({ pairs }, { path }) {
    if (!/(?<!\.flow)\.json$/i.test(path)) return false;
    const node = (name: string) => pairs.find(({ key }) => key.text === name)?.value;
    const list = node("steps");
    const steps = list?.kind === "list" ? list.items.map(toJson) : [];
    const anyStepHas = (key: string) => steps.some((step) => field(step, key) !== undefined);
    const version = node("version");
    // Models write these files, and sometimes add a `version` or a `type` of their own.
    if (version) return toJson(version) !== "0.1.0" && anyStepHas("prompt") && !anyStepHas("type");
    if (steps.some((step) => TYPES_OF_OTHER_FORMATS.includes(field(step, "type")))) return false;
    if (anyStepHas("prompt") || anyStepHas("skill")) return true;
    return basename(dirname(resolve(path))) === "workflows" && Boolean(list ?? node("name"));
  },

  read: (root, source, loader) => lower(readDefinition(root, source, loader)),
};
