import { basename } from "node:path";
import type { DataFormat } from "../formats.js";
import type { Node } from "../shared/tree.js";
import { WORKFLOW_FILES } from "./project.js";
import { readWorkflow } from "./read.js";

/** Keys by which other tools' files give themselves away, whatever they are named. */
const FOREIGN_KEYS = ["steps", "jobs", "connections", "edges", "apiVersion"];

const holdsLabelledNode = (nodes: Node | undefined) =>
  nodes?.kind === "mapping" &&
  nodes.pairs.some(({ value }) => value.kind === "mapping" && value.pairs.some(({ key }) => key.text === "label"));

export const flowai: DataFormat = {
  looksLike: "a flowai `workflow.yaml` with `name`, `version` and `nodes`",
  recognises(root, source) {
    const values = new Map(root.pairs.map(({ key, value }) => [key.text, value]));
    const has = (key: string) => values.has(key);
    if (holdsLabelledNode(values.get("nodes"))) return true;
    if (FOREIGN_KEYS.some(has)) return false;
    if (WORKFLOW_FILES.includes(basename(source.path))) return ["nodes", "version", "defaults", "phases"].some(has);
    return ["name", "version", "nodes"].every(has);
  },
  read: readWorkflow,
};
