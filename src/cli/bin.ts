import { loadChunk } from "../cache/chunks.js";

const { main } = loadChunk("main.chunk") as typeof import("./main.js");
main(process.argv.slice(2)).then((code) => process.exit(code));
