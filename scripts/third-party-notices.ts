import { writeFileSync } from "node:fs";
import type { Metafile } from "esbuild";
import { noticesOf, packagesIn } from "../src/codegen/licences.js";
import { inPackage } from "../src/package-root.js";

const HEAD = `The files in chunks/ hold code of the packages below, and javascript.d.ts.txt is made from TypeScript's
declarations. The *.LEGAL.txt files have the notices from inside that code.`;

export function writeThirdPartyNotices(bundles: Metafile): void {
  const notices = noticesOf(packagesIn(bundles, inPackage()));
  writeFileSync(inPackage("dist", "THIRD-PARTY-NOTICES.txt"), `${HEAD}\n\n${notices}\n`);
}
