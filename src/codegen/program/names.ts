const RESERVED = [
  // JavaScript's and TypeScript's.
  "abstract any arguments as async await boolean break case catch class const continue debugger declare default delete do else enum eval export",
  "exports extends false finally for function globalThis if implements import in instanceof interface let module never new null number of package",
  "private protected public require return static string super switch this throw true try type typeof undefined unknown var void while with yield",
  "AbortSignal Array Boolean Date Error Function Infinity Map NaN Number Object Partial Promise Record Set String Symbol",
  // The program's own, and those in the declarations that `--dts` copies.
  "RegExp run inputs item index result loop max options validators Root Failure Question Reason RunOptions RunResult RunStatus Untyped",
].flatMap((line) => line.split(" "));

/** Hands out the identifiers of one program. */
export class Names {
  /** For each name in use, the last number that was put after it. */
  private readonly taken = new Map(RESERVED.map((name) => [name, 1]));

  value(hint: string): string {
    return this.unique(pascalCase(hint).replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase()));
  }

  type(hint: string): string {
    return this.unique(pascalCase(hint));
  }

  unique(base: string): string {
    let name = base;
    while (this.taken.has(name)) {
      const count = (this.taken.get(base) ?? 1) + 1;
      this.taken.set(base, count);
      name = `${base}${count}`;
    }
    this.taken.set(name, 1);
    return name;
  }
}

/** A letter after a digit is a capital too, since json-schema-to-typescript would make it one. */
function pascalCase(hint: string): string {
  const words =
    hint
      .normalize("NFD")
      .replace(/\p{Mark}/gu, "")
      .match(/[A-Za-z]+|\d+/g) ?? [];
  const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `Step${name}`;
}
