/** For comparing texts whatever their letter case, and however their accents and Hangul are composed. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}
