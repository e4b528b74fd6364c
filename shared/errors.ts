import { CONVERSATION_ERRORS } from "./conversation/errors.ts";
import type { ErrorEntry } from "./core/definitions.ts";
import { CORE_ERRORS } from "./core/errors.ts";
import { DECK_ERRORS } from "./deck/errors.ts";
import { DEVICE_ERRORS } from "./devices/errors.ts";
import { HOOK_ERRORS } from "./hooks/errors.ts";
import { INBOX_ERRORS } from "./inbox/errors.ts";
import { LOOP_ERRORS } from "./loop/errors.ts";
import { PUSH_ERRORS } from "./push/errors.ts";
import { REPO_ERRORS } from "./repo/errors.ts";
import { RULE_ERRORS } from "./rules/errors.ts";
import { SESSION_ERRORS } from "./sessions/errors.ts";
import { STEERING_ERRORS } from "./steering/errors.ts";
import { TERMINAL_ERRORS } from "./terminal/errors.ts";
import { TODO_ERRORS } from "./todos/errors.ts";
import { TRUST_ERRORS } from "./trust/errors.ts";
import { UPKEEP_ERRORS } from "./upkeep/errors.ts";

export const ERRORS = {
  ...CORE_ERRORS,
  ...DECK_ERRORS,
  ...DEVICE_ERRORS,
  ...HOOK_ERRORS,
  ...INBOX_ERRORS,
  ...PUSH_ERRORS,
  ...SESSION_ERRORS,
  ...STEERING_ERRORS,
  ...TERMINAL_ERRORS,
  ...LOOP_ERRORS,
  ...TODO_ERRORS,
  ...CONVERSATION_ERRORS,
  ...RULE_ERRORS,
  ...REPO_ERRORS,
  ...TRUST_ERRORS,
  ...UPKEEP_ERRORS,
};

export type ErrorCode = keyof typeof ERRORS;

export interface ErrorBody {
  error: { code: ErrorCode; message: string };
}

/** A failure that is meant for a person. Anything else thrown is a bug. */
export class AppError extends Error {
  readonly code: ErrorCode;
  readonly status: ErrorEntry["status"];
  /** Sent beside `error` in the reply. */
  readonly extra: object;

  constructor(code: ErrorCode, message?: string, extra: object = {}) {
    super(message ?? ERRORS[code].message);
    this.code = code;
    this.status = ERRORS[code].status;
    this.extra = extra;
  }

  toBody(): ErrorBody {
    return { ...this.extra, error: { code: this.code, message: this.message } };
  }
}
