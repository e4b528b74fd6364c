import { visibleText } from "../../platform/visible-text.ts";
import type { RuleDraft } from "./contract.ts";

/** Stands where an outcome names a device, when a rule gave the answer. */
export const BY_RULE = "rule";

/** Such as "deny Bash rm -rf". */
export function describeRule({ effect, tool, pattern }: RuleDraft): string {
  return visibleText(`${effect} ${tool} ${pattern}`.trim());
}
