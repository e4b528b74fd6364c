import { Option } from "commander";

export { type JsonFlag, report } from "./report.ts";

export function jsonOption(): Option {
  return new Option("--json", "print JSON");
}

/** Aligns every column but the last, which is where text of uncertain width belongs. */
export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.slice(0, -1).map((_, column) => width(column)) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n");
}
