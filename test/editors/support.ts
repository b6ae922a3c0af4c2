import { onTestFinished } from "vitest";
import type { Position } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Editor } from "../support/editor.js";
import { Project, WFC } from "../support/project.js";

export async function editing(
  files: Record<string, string> = {},
  ...flags: string[]
): Promise<{ project: Project; editor: Editor }> {
  const project = new Project(files);
  const editor = new Editor(project.dir, project.env, WFC, flags);
  onTestFinished(() => void editor.server.kill("SIGKILL"));
  return { project, editor: await editor.start() };
}

export const documentOf = (text: string) => TextDocument.create("", "", 0, text);

/** Types a text in which `‸` stands for the cursor, and gives the cursor's position. */
export async function typeUpTo(editor: Editor, name: string, marked: string): Promise<Position> {
  await editor.type(name, marked.replace("‸", ""));
  return documentOf(marked).positionAt(marked.indexOf("‸"));
}
