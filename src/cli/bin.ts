import { join } from "node:path";
import { loadBundle } from "./bundles.js";

const { main } = loadBundle(join(__dirname, "main.bundle")) as typeof import("./main.js");
main(process.argv.slice(2)).then((code) => process.exit(code));
