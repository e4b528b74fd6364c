import type { ErrorTable } from "../../platform/definitions.ts";

export const RULE_ERRORS = {
  bad_rule: { status: 400, message: "That rule could never apply. Check its tool and pattern." },
  too_many_rules: { status: 409, message: "There is no room for another rule. Delete one first." },
  rule_of_home: { status: 409, message: "That rule comes from this machine's home. Change it there." },
} as const satisfies ErrorTable;
