import type { z } from "zod";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

const UNITS: Record<string, string> = { string: " characters", array: " entries" };

function oneOf(values: readonly unknown[]): string {
  const list = new Intl.ListFormat("en", { type: "disjunction" });
  return `must be ${list.format(values.map((value) => JSON.stringify(value)))}`;
}

/** For zod's `error` option: what is wrong with a value, in a person's words. A schema's own words win. */
export function plainIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is missing" : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "under"} ${issue.maximum.toLocaleString("en")}${UNITS[issue.origin] ?? ""}`;
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1) return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "over"} ${issue.minimum.toLocaleString("en")}${UNITS[issue.origin] ?? ""}`;
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_union":
      return Array.isArray(issue.options) ? oneOf(issue.options) : "has none of the forms that it may have";
    case "unrecognized_keys":
      return `has no key ${JSON.stringify(issue.keys[0])}`;
    case "invalid_format":
      return issue.format === "url" ? "must be an address" : "does not have the right form";
    default:
      return "is not valid";
  }
}
