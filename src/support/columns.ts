/** A cell that is longer pushes the rest of its own row aside, and not that of all rows. */
const WIDEST_COLUMN = 100;

/** A line for each row, with the cells of each column below one another. */
export function alignColumns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, { length }] of row.entries())
      if (length <= WIDEST_COLUMN) widths[column] = Math.max(widths[column] ?? 0, length);
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
