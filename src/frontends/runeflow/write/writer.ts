import { isDataFile } from "../../read-any.js";
import type { Writer } from "../../writer.js";
import { writeDocument } from "./document.js";
import { moveDocument } from "./move.js";

export const writer: Writer = {
  usualPath: "skill.md",
  extension: /\.(md|markdown)$/i,
  write: (conversion) => (isDataFile(conversion.workflow.span.source.path) ? writeDocument : moveDocument)(conversion),
  annotate: (text, notes) => `${text}\n${notes.map((note) => `<!-- ${note.replaceAll("-->", "-- >")} -->\n`).join("")}`,
};
