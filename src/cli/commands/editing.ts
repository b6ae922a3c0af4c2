import { Option } from "commander";
import { type Declare, runtimeOption } from "./declare.js";

export const editing: Declare = (wfc, finish) => {
  wfc
    .command("lsp")
    .description("serve an editor: diagnostics, types, completion and definitions")
    .option("--stdio", "speak on standard input and output, as it does anyway")
    .addOption(runtimeOption())
    // VS Code's client adds this, and the protocol's library reads it.
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async (options) => finish(await (await import("../editing.js")).serveEditor(options)));
  wfc
    .command("schema")
    .description("print the JSON Schema of a YAML or JSON format, or list them")
    .argument("[name]", "the schema's name")
    .action(async (name) => finish((await import("../editing.js")).printSchema(name)));
};
