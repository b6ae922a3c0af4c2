import type { Section } from "../harness/row.js";
import { AGENT_ROWS } from "./agents.js";
import { AUTHORING_ROWS } from "./authoring.js";
import { BUILD_ROWS, CHECK_ROWS, IMPORT_ROWS } from "./compiler.js";
import { CORPUS_NOTES, CORPUS_ROWS } from "./corpus.js";
import { EDITOR_ROWS } from "./editor.js";
import { LIBRARY_ROWS } from "./library.js";
import { PEER_NOTES, PEER_ROWS } from "./peers.js";
import { RESUME_ROWS, SCRIPT_ROWS } from "./scripts.js";
import { SERVING_ROWS } from "./serving.js";
import { TEMPORAL_NOTES, TEMPORAL_ROWS } from "./temporal.js";

export const SECTIONS: Section[] = [
  { title: "Peers", rows: PEER_ROWS, notes: PEER_NOTES },
  { title: "Scripts", rows: [...SCRIPT_ROWS, ...AGENT_ROWS] },
  { title: "Resuming", rows: RESUME_ROWS },
  { title: "Checking", rows: CHECK_ROWS },
  { title: "Building", rows: BUILD_ROWS },
  { title: "Importing", rows: IMPORT_ROWS },
  { title: "Other commands", rows: [...AUTHORING_ROWS, ...SERVING_ROWS, ...EDITOR_ROWS] },
  { title: "Library", rows: LIBRARY_ROWS },
  { title: "Temporal", rows: TEMPORAL_ROWS, notes: TEMPORAL_NOTES },
  { title: "Real files", rows: CORPUS_ROWS, notes: CORPUS_NOTES },
];
