export type TomlValue = string | number | boolean | TomlValue[] | TomlTable;

/** A key whose value is undefined is left out. */
export interface TomlTable {
  [key: string]: TomlValue | undefined;
}

/** A value as inline TOML. A JSON string is a TOML one too, but for DEL and half a surrogate pair. */
export function toml(value: TomlValue): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value === "object") return `{ ${tomlPairs(value).join(", ")} }`;
  if (typeof value !== "string") return String(value);
  return JSON.stringify(Buffer.from(value).toString()).replaceAll("\x7f", "\\u007f");
}

export const tomlPairs = (table: TomlTable): string[] =>
  Object.entries(table).flatMap(([key, value]) =>
    value === undefined ? [] : `${/^[\w-]+$/.test(key) ? key : toml(key)} = ${toml(value)}`,
  );
