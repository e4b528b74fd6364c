import { code, commentOn, loadSources, table } from "./sources.ts";

const TIME = { days: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };
const SIZE = { GB: 2 ** 30, MB: 2 ** 20, KB: 2 ** 10, bytes: 1 };

function inUnits(amount: number, units: Record<string, number>): string {
  const fits = ([unit, size]: [string, number]): boolean =>
    amount % size === 0 && (unit !== "days" || amount > size);
  const [unit, size] = Object.entries(units).find(fits) ?? ["", 1];
  return `${(amount / size).toLocaleString("en")} ${unit}`;
}

/** A limit's unit is the end of its name. */
export function formatLimit(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((one) => formatLimit(name, one)).join(", ");
  if (typeof value !== "number") return code(String(value));
  if (/(_MS|Ms)$/.test(name)) return inUnits(value, TIME);
  if (name.endsWith("_S")) return inUnits(value * 1000, TIME);
  return /_BYTES(_|$)/.test(name) ? inUnits(value, SIZE) : value.toLocaleString("en");
}

/** Limits that stand together with no blank line share the comment on the first. */
function reasonFor(text: string, name: string): string {
  const paragraph = text.split("\n\n").find((one) => one.includes(`export const ${name} `)) ?? "";
  return commentOn(paragraph, `export const ${name} `) || commentOn(paragraph, "export const ");
}

export async function limitsPage(): Promise<string> {
  const rows = (await loadSources("shared", "limits.ts")).flatMap(({ feature, text, exports }) =>
    [...text.matchAll(/^export const (\w+)/gm)].flatMap(([, name = ""]) => {
      const value = exports[name];
      if (typeof value === "function") return [];
      if (typeof value !== "object" || Array.isArray(value) || value instanceof RegExp) {
        return [[feature, code(name), formatLimit(name, value), reasonFor(text, name)]];
      }
      return Object.entries(value ?? {}).map(([key, one]) => [
        feature,
        code(key),
        formatLimit(key, one),
        commentOn(text, `${key}:`),
      ]);
    }),
  );
  return `# Limits

Every size, count, rate and retention, from \`shared/<area>/limits.ts\`. A field's own maximum is beside it in the [API reference](api.md).

${table(["Area", "Name", "Value", "Why, and what happens past it"], rows)}
`;
}
