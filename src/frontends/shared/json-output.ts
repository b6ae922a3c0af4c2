export const jsonText = (root: object): string => `${JSON.stringify(root, undefined, 2)}\n`;

/** JSON has no comments, so the notes end the `description`. */
export function annotateJson(text: string, notes: string[]): string {
  const { version, name, description, ...rest } = JSON.parse(text) as Record<string, unknown>;
  return jsonText({ version, name, description: [description, ...notes].filter(Boolean).join("\n"), ...rest });
}
