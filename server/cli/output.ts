import { Option } from "commander";

export interface JsonFlag {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option("--json", "print JSON");
}

/** Prints `data` for a script, or `text` for a person. */
export function report(options: JsonFlag, data: unknown, text: string): void {
  console.log(options.json ? JSON.stringify(data) : text);
}

/** Aligns every column but the last, which is where text of uncertain width belongs. */
export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.slice(0, -1).map((_, column) => width(column)) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n");
}
