import { resolve } from "node:path";
import { type BuildFailure, build, type Message, type Plugin } from "esbuild";
import { AUTHORED_CODE } from "../../../codegen/script/options.js";
import { Diagnostics } from "../../../diagnostics/diagnostics.js";
import { type Source, type Span, startOf } from "../../../ir/source.js";
import { realPath } from "../../loader.js";
import { readSource } from "../../sources.js";
import type { Findings } from "./findings.js";
import { inFlowRuntime, SURFACE_MODULE } from "./surface.js";
import { pathFrom } from "./typescript.js";

export const surfaceAlias = () => ({ [SURFACE_MODULE]: inFlowRuntime("surface.js") });

/** Bundles a flow by itself, to report what would fail in its script. Gives all of its code, without comments. */
export async function bundleAlone(source: Source, findings: Findings): Promise<string> {
  try {
    const { outputFiles, metafile } = await build({
      ...AUTHORED_CODE,
      absWorkingDir: "/",
      entryPoints: [resolve(source.path)],
      alias: surfaceAlias(),
      metafile: true,
      plugins: [withTextOf(source)],
    });
    const hasDefault = Object.values(metafile.outputs).some(({ exports }) => exports.includes("default"));
    const usesSurface = Object.keys(metafile.inputs).some((file) => resolve("/", file) === inFlowRuntime("surface.js"));
    if (!hasDefault || !usesSurface) {
      const cause = hasDefault ? `it does not use ${SURFACE_MODULE}` : "it has no default export";
      const help = `Write \`export default flow("name", async (f) => { … })\`, with \`flow\` from ${SURFACE_MODULE}.`;
      findings.diagnostics.add("no-workflow", startOf(source), { cause, help });
    }
    return outputFiles.map((file) => file.text).join("");
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    for (const message of errors) report(message, source, findings);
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
  const [, missing] = /^Could not resolve "(.*)"$/.exec(message.text) ?? [];
  const [, absent] = /^No matching export in ".*" for import "(.*)"$/.exec(message.text) ?? [];
  if (missing) {
    const help = missing.startsWith(".") ? "Check the path." : "Install the package: the script will hold a copy.";
    findings.error(span, `\`${missing}\` cannot be found.`, help);
  } else if (absent) findings.error(span, `That module exports no \`${absent}\`.`, "Check the name.");
  else findings.diagnostics.add("syntax-error", span, { message: message.text, help: "This cannot be bundled." });
}

function placeOf({ location }: Message, flow: Source): Span {
  if (!location) return startOf(flow);
  const file = resolve("/", location.file);
  const source = file === realPath(flow.path) ? flow : readSource(pathFrom(flow, file), new Diagnostics());
  if (!source) return startOf(flow);
  const lines = source.text.split("\n");
  const lineStart = lines.slice(0, location.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  // esbuild counts bytes.
  const at = (bytes: number) =>
    lineStart +
    Buffer.from(location.lineText)
      .toString("utf8", 0, bytes)
      .replace(/^\ufeff/, "").length;
  return { source, start: at(location.column), end: at(location.column + location.length) };
}
