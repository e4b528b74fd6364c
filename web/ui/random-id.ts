/** 32 hex digits. `crypto.randomUUID` is missing on a plain http address other than localhost. */
export function randomId(): string {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}
