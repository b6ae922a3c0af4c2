import { inPackage } from "../../../package-root.js";

export const SURFACE_MODULE = "@relayflows/surface";

/** A file of the built runtime for flows, or with no name its folder. */
export const inFlowRuntime = (...name: string[]): string => inPackage("dist", "runtime-lib", "flow", ...name);
