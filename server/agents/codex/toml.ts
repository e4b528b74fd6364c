export type TomlValue = string | number | boolean | TomlValue[] | { [key: string]: TomlValue };

/** A value as inline TOML. A JSON string is a TOML one too, but for DEL and half a surrogate pair. */
export function toml(value: TomlValue): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value === "object") return `{ ${tomlPairs(value).join(", ")} }`;
  if (typeof value !== "string") return String(value);
  return JSON.stringify(Buffer.from(value).toString()).replaceAll("\x7f", "\\u007f");
}

export const tomlPairs = (table: Record<string, TomlValue>): string[] =>
  Object.entries(table).map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : toml(key)} = ${toml(value)}`);
