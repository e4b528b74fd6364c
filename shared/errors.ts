import { DEVICE_ERRORS } from "./access/devices/errors.ts";
import { ACCESS_ERRORS } from "./access/errors.ts";
import { HOOK_ERRORS } from "./agents/errors.ts";
import { HOST_ERRORS } from "./host/errors.ts";
import { INBOX_ERRORS } from "./inbox/errors.ts";
import { PUSH_ERRORS } from "./inbox/push/errors.ts";
import { RULE_ERRORS } from "./inbox/rules/errors.ts";
import { LOOP_ERRORS } from "./loop/errors.ts";
import { MACHINE_ERRORS } from "./machines/errors.ts";
import { FORWARDING_ERRORS } from "./machines/forwarding/errors.ts";
import type { ErrorEntry } from "./platform/definitions.ts";
import { CORE_ERRORS } from "./platform/errors.ts";
import { REPO_ERRORS } from "./repo/errors.ts";
import { CONVERSATION_ERRORS } from "./sessions/conversation/errors.ts";
import { SESSION_ERRORS } from "./sessions/errors.ts";
import { PREVIEW_ERRORS } from "./sessions/previews/errors.ts";
import { STEERING_ERRORS } from "./sessions/steering/errors.ts";
import { DECK_ERRORS } from "./sessions/workspaces/errors.ts";
import { TERMINAL_ERRORS } from "./terminal/errors.ts";
import { TODO_ERRORS } from "./todos/errors.ts";

export const ERRORS = {
  ...CORE_ERRORS,
  ...DECK_ERRORS,
  ...DEVICE_ERRORS,
  ...HOOK_ERRORS,
  ...INBOX_ERRORS,
  ...PUSH_ERRORS,
  ...SESSION_ERRORS,
  ...STEERING_ERRORS,
  ...PREVIEW_ERRORS,
  ...TERMINAL_ERRORS,
  ...LOOP_ERRORS,
  ...TODO_ERRORS,
  ...CONVERSATION_ERRORS,
  ...RULE_ERRORS,
  ...REPO_ERRORS,
  ...ACCESS_ERRORS,
  ...HOST_ERRORS,
  ...FORWARDING_ERRORS,
  ...MACHINE_ERRORS,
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
