import { build as esbuild } from "esbuild";
import { startingGoProgram } from "../support/go-programs.js";

/** esbuild's `build`, whose first call starts the process that serves all. */
export const build: typeof esbuild = (options) => startingGoProgram(() => esbuild(options));
