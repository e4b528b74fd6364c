export const CLOSE_CODES = {
  malformed: 1008,
  revoked: 4401,
  /** The role that the socket was opened with may no longer hold. Connecting again is allowed. */
  proveAgain: 4403,
  locked: 4423,
} as const;
