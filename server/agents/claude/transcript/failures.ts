const REASONS = new Map([
  ["rate_limit", "Rate limit reached"],
  ["authentication_failed", "Needs a new login"],
  ["billing_error", "Billing problem"],
  ["server_error", "The API failed"],
  ["overloaded", "The API is overloaded"],
]);

export function describeFailure(error: string | null | undefined): string {
  return REASONS.get(error ?? "") ?? "The request to the API failed";
}
