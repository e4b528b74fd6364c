export const CLOSE_CODES = {
  malformed: 1008,
  revoked: 4401,
} as const;
