// The runner reads commands from the log: a line that begins with `::`, and any line that holds `##[`.

/** A workflow command, escaped as @actions/core does. */
export function workflowCommand(name: string, data = "", properties: Record<string, string | number> = {}): string {
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${`${name} ${list}`.trimEnd()}::${data.replace(/[%\r\n]/g, encodeURIComponent)}`;
}

/**
 * Makes `text` hold no command, while JSON keeps its meaning.
 * `::stop-commands::` would not do: stdout and stderr reach the runner in no fixed order.
 */
export const defuse = (text: string): string =>
  text.replace(/::(?<=^[\s\x85]*::)/gm, ": :").replaceAll("##[", "#\\u0023[");
