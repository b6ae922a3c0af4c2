import { listOf } from "../../diagnostics/define.js";
import { isEmpty, type Node } from "./tree.js";

/** Files that get mistaken for workflows, each with the keys that tell it. */
const STRANGERS: [what: string, ...keys: string[]][] = [
  ["a GitHub Actions workflow", "on", "jobs"],
  ["a CircleCI configuration", "version", "jobs"],
  ["a GitLab CI pipeline", "stages"],
  ["an n8n workflow", "nodes", "connections"],
  ["a Kubernetes manifest", "apiVersion", "kind"],
  ["a Docker Compose file", "services"],
  ["a Step Functions state machine", "StartAt", "States"],
  ["an OpenAPI description", "openapi"],
  ["a package.json", "dependencies"],
  ["a package.json", "name", "scripts"],
  ["a tsconfig.json", "compilerOptions"],
  ["a JSON Schema", "$schema", "type"],
];

/** Says what a YAML or JSON file in none of the formats is instead. */
export function describeStranger(root: Node): string {
  if (isEmpty(root) || (root.kind === "mapping" && root.pairs.length === 0)) return "it is empty";
  if (root.kind !== "mapping") return `it is ${root.kind === "list" ? "a list" : "a single value"}, not a mapping`;
  const keys = new Set(root.pairs.map(({ key }) => key.text));
  const [known] = STRANGERS.find(([, ...marks]) => marks.every((key) => keys.has(key))) ?? [];
  return known ? `it looks like ${known}` : `it is a mapping of ${listOf(keys)}, which fits none of the formats`;
}
