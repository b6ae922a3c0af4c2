// The library, each call in a process of its own.
import { pathToFileURL } from "node:url";
import { inPackage } from "../../src/package-root.js";
import { type Call, cached, cold } from "../harness/jobs.js";
import type { Expected } from "../harness/process-job.js";
import type { Row } from "../harness/row.js";
import { flowai } from "../workloads/formats.js";
import { INPUTS } from "../workloads/markdown.js";
import { transforms } from "../workloads/uniform.js";
import type { Sized, Workload } from "../workloads/workload.js";

const LIBRARY = JSON.stringify(pathToFileURL(inPackage("dist", "index.js")));
const VALID = /"valid":true/;

function calling(way: typeof cold, make: Sized, name: string, argument: string, expect?: Expected) {
  const program = (file: string) => `import { ${name} } from ${LIBRARY};
console.log(JSON.stringify(await ${name}("${file}", ${argument})).slice(0, 200));`;
  const withProgram: Sized = (size) => {
    const workload = make(size);
    return { ...workload, files: { ...workload.files, "main.mjs": program(workload.file) } };
  };
  const call = ({ result }: Workload): Call => ({ args: ["main.mjs"], expect: expect ?? result });
  return {
    name: `\`${name}\`${way === cached ? ", build cached" : ""}`,
    sizes: [3, 100, 1000],
    job: way(withProgram, call),
  };
}

export const LIBRARY_ROWS: Row[] = [
  calling(cold, transforms, "check", "{}", VALID),
  calling(cold, transforms, "build", '{ output: "skill.mjs" }', VALID),
  calling(cold, flowai, "convert", "{}", VALID),
  calling(cached, transforms, "run", INPUTS),
];
