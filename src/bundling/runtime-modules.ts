// What every bundle with a runtime module in it has in common.
import type { RuntimeModule } from "../ir/extensions.js";
import { inPackage } from "../package-root.js";

/** What a program imports the module as, so that no path gets into a script. */
export const MODULE_NAME = "wfc-runtime-module";

export const EXTENSIONS = ["wfc/extensions", "runeflow"];
export const REGISTRY = ["wfc/registry", "runeflow-registry"];

export const inRuntime = (...path: string[]): string => inPackage("dist", "runtime-lib", ...path);

export const ownPackages = (): Record<string, string> => ({
  ...Object.fromEntries(EXTENSIONS.map((name) => [name, inRuntime("extensions", "surface.js")])),
  ...Object.fromEntries(REGISTRY.map((name) => [name, inRuntime("services", "registry.js")])),
});

export const resolving = ({ path, absentPackages }: RuntimeModule) => ({
  alias: { ...ownPackages(), [MODULE_NAME]: path },
  external: absentPackages,
});
