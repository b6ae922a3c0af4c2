import picomatch from "picomatch";

/** As the compiler reads `allowed_paths`: a folder stands for all in it, and a leading `!` is no negation. */
export const compileGlob = (glob: string): RegExp =>
  picomatch.makeRe(glob.replace(/\/$/, "/**"), { dot: true, nonegate: true, windows: false });
