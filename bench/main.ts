// `npm run bench [-- PATTERN]` prints a Markdown table of the rows whose names match.
import { cpus } from "node:os";
import { AGENT_ROWS } from "./agents.js";
import { AUTHORING_ROWS } from "./authoring.js";
import { EDITOR_ROWS } from "./editor.js";
import { EXTENSION_ROWS } from "./extensions.js";
import { FORMAT_ROWS } from "./formats.js";
import { INSPECTING_ROWS } from "./inspecting.js";
import { ROWS } from "./rows.js";
import { SERVICE_ROWS } from "./services.js";
import { SERVING_ROWS } from "./serving.js";
import { Stage } from "./stage.js";

const pattern = new RegExp(process.argv[2] ?? "");
const stage = new Stage();
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Work | Result | Target | From |\n|---|---|---|---|");
try {
  for (const [name, run] of [
    ...ROWS,
    ...AGENT_ROWS,
    ...FORMAT_ROWS,
    ...EDITOR_ROWS,
    ...AUTHORING_ROWS,
    ...INSPECTING_ROWS,
    ...SERVICE_ROWS,
    ...SERVING_ROWS,
    ...EXTENSION_ROWS,
  ].filter(([name]) => pattern.test(name))) {
    for (const [index, { value, unit, limit, basis }] of (await run(stage)).entries()) {
      const result = `${value.toFixed(unit === "×" ? 2 : 0)} ${unit}`;
      console.log(
        `| ${index === 0 ? name : ""} | ${value > limit ? `**${result}**, missed` : result} | ≤ ${limit} ${unit} | ${basis ?? ""} |`,
      );
    }
  }
} finally {
  stage.close();
}
