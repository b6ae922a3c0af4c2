// Other tools, on the same work and held to the same result.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { inPackage } from "../../src/package-root.js";
import { check, cold, script } from "../harness/jobs.js";
import type { Reference, Row } from "../harness/row.js";
import { asFastAs } from "../harness/targets.js";
import { START } from "../workloads/markdown.js";
import { transforms } from "../workloads/uniform.js";

const PEERS = inPackage("bench", "peers");
const hasLangGraph = existsSync(resolve(PEERS, "node_modules", "@langchain", "langgraph"));
const RUNEFLOW_BIN = process.env.RUNEFLOW_BIN;

const LANGGRAPH: Reference = {
  name: "LangGraph.js",
  job: (stage, size) =>
    cold(transforms, ({ result }) => ({
      args: [resolve(PEERS, "langgraph-chain.js"), String(size), String(START)],
      expect: result,
    }))(stage, size),
};

const runeflow = (bin: string, command: "run" | "validate"): Reference => ({
  name: "runeflow",
  job: cold(transforms, ({ file, flags = [], result }) =>
    command === "run"
      ? { args: [resolve(bin), command, file, ...flags], expect: result }
      : { args: [resolve(bin), command, file], expect: /valid/i },
  ),
});

const SIZES = [3, 100, 1000];

export const CHAINS: Row = {
  name: "a chain of computing steps",
  sizes: SIZES,
  job: script(transforms),
  beside: [...(hasLangGraph ? [LANGGRAPH] : []), ...(RUNEFLOW_BIN ? [runeflow(RUNEFLOW_BIN, "run")] : [])],
  targets: Object.fromEntries(SIZES.map((size) => [size, hasLangGraph ? [asFastAs(8, LANGGRAPH)] : []])),
};

export const PEER_ROWS: Row[] = [
  CHAINS,
  ...(RUNEFLOW_BIN
    ? [
        {
          name: "checking that chain",
          sizes: [3, 1000],
          job: check(transforms),
          beside: [runeflow(RUNEFLOW_BIN, "validate")],
        },
      ]
    : []),
];

export const PEER_NOTES = [
  ...(hasLangGraph ? [] : ["LangGraph.js was not timed: `npm ci --prefix bench/peers` installs it."]),
  ...(RUNEFLOW_BIN ? [] : ["runeflow was not timed: `RUNEFLOW_BIN` is not set."]),
];
