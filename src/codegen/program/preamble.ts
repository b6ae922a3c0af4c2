// What a program begins with.
export const BANNER = "// Built by wfc. Edit the workflow, not this file.";
export const RUNTIME_MODULE = "wfc/runtime";
export const INTEGRATIONS_MODULE = "wfc/integrations";
