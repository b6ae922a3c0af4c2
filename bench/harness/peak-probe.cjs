// Loaded before a job's own code. Leaves the process's peak memory, in kilobytes, in PEAK_FILE.
const { writeFileSync } = require("node:fs");

process.on("exit", () => writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS)));
