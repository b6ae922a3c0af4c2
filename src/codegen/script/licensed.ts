import type { BuildOptions } from "esbuild";
import { build } from "../../bundling/build.js";
import { inPackage } from "../../package-root.js";
import { noticesOf, packagesIn } from "../licences.js";

const OWN_NOTICE = "wfc's runtime: Copyright (c) the wfc authors, under the MIT licence.";

/** Bundles code for the user to keep. It ends with its licences, in a comment that other bundlers keep too. */
export async function licensedBundle(options: BuildOptions): Promise<string> {
  const root = inPackage();
  const { outputFiles, metafile } = await build({ ...options, absWorkingDir: root, write: false, metafile: true });
  const others = noticesOf(packagesIn(metafile, root)).replaceAll("*/", "* /");
  const notices = others ? `${OWN_NOTICE}\n\n${others}\n` : `${OWN_NOTICE} `;
  return `${outputFiles.map((file) => file.text).join("")}/*! ${notices}*/\n`;
}
