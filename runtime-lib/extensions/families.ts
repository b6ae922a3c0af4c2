/** The names under which a tool may be offered, the closest first: `mcp.docs.read`, `mcp.docs.*`, `mcp.*`. */
export function namesServing(name: string): string[] {
  return [name, ...Array.from(name.matchAll(/\./g), ({ index }) => `${name.slice(0, index)}.*`).reverse()];
}

export const serving = <T>(offered: ReadonlyMap<string, T>, name: string): T | undefined =>
  offered.get(namesServing(name).find((candidate) => offered.has(candidate)) ?? name);
