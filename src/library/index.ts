import { loadBundle } from "../cli/bundles.js";
import { inPackage } from "../package-root.js";

export const { check, build, run, convert } = loadBundle(
  inPackage("dist", "library.bundle"),
) as typeof import("./library.js");
