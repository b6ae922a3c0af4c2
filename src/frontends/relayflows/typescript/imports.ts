import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Message, Plugin } from "esbuild";
import { build } from "../../../bundling/build.js";
import { AUTHORED_CODE } from "../../../bundling/options.js";
import { type Source, startOf } from "../../../ir/source.js";
import { inPackage } from "../../../package-root.js";
import { isInside } from "../../../support/file-paths.js";
import { realPath } from "../../../support/real-path.js";
import { importProblem, messagesOf, placeOf } from "../../shared/bundler-messages.js";
import type { Findings } from "./findings.js";
import { inFlowRuntime, SURFACE_MODULE } from "./surface.js";

export const surfaceAlias = () => ({ [SURFACE_MODULE]: inFlowRuntime("surface.js") });

/**
 * Bundles a flow by itself, to report what would fail in its script. Gives all of its code, without comments.
 * `files` gains all that it imports, of which TypeScript has seen only a part.
 */
export async function bundleAlone(source: Source, findings: Findings, files: Set<string>): Promise<string> {
  try {
    const { outputFiles, metafile } = await build({
      ...AUTHORED_CODE,
      absWorkingDir: "/",
      entryPoints: [resolve(source.path)],
      alias: surfaceAlias(),
      metafile: true,
      plugins: [withTextOf(source)],
    });
    const imported = Object.keys(metafile.inputs).map((file) => resolve("/", file));
    for (const file of imported) if (!isInside(file, inPackage("dist")) && existsSync(file)) files.add(file);
    const hasDefault = Object.values(metafile.outputs).some(({ exports }) => exports.includes("default"));
    const usesSurface = imported.includes(inFlowRuntime("surface.js"));
    if (!hasDefault || !usesSurface) {
      const cause = hasDefault ? `it does not use ${SURFACE_MODULE}` : "it has no default export";
      const help = `Write \`export default flow("name", async (f) => { … })\`, with \`flow\` from ${SURFACE_MODULE}.`;
      findings.diagnostics.add("no-workflow", startOf(source), { cause, help });
    }
    return outputFiles.map((file) => file.text).join("");
  } catch (error) {
    for (const message of messagesOf(error)) {
      if (message.location) files.add(resolve("/", message.location.file));
      report(message, source, findings);
    }
    return "";
  }
}

/** The text may be an editor's, which is not on disk yet. */
const withTextOf = ({ path, text }: Source): Plugin => ({
  name: "flow-text",
  setup(bundler) {
    const file = realPath(resolve(path));
    bundler.onLoad({ filter: /\.m?ts$/ }, (loaded) =>
      loaded.path === file ? { contents: text, loader: "ts" } : undefined,
    );
  },
});

function report(message: Message, flow: Source, findings: Findings): void {
  const span = placeOf(message, flow);
  if (findings.isCovered(span)) return;
  const problem = importProblem(message);
  if (problem) findings.error(span, problem.message, problem.help);
  else findings.diagnostics.add("syntax-error", span, { message: message.text, help: "This cannot be bundled." });
}
