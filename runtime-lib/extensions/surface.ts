// What a runtime module imports, as "wfc/extensions".
export { createDefaultRuntime } from "./default-runtime.js";
export { defineTool, type ValueOf } from "./define-tool.js";
export type { Envelope, ToolEntry } from "./foreign-tools.js";
export * from "./plugins.js";
export type * from "./types.js";
