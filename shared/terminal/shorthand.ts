// Claude Code writes a space as a move of the cursor, which is too short for deflate to save much on.
// So that, and the start of any other control sequence, travel as bytes that UTF-8 never uses.
const FORWARD = 0xff;
const SEQUENCE = 0xfe;
/** Leads an output byte that would be taken for one of these three. */
const LITERAL = 0xfd;

const ESC = 0x1b;
const BRACKET = 0x5b;
const C = 0x43;

export function shorten(output: Uint8Array): Uint8Array {
  const short = new Uint8Array(2 * output.length);
  let end = 0;
  for (let at = 0; at < output.length; at++) {
    const byte = output[at] as number;
    if (byte === ESC && output[at + 1] === BRACKET) {
      const isForward = output[at + 2] === C;
      short[end++] = isForward ? FORWARD : SEQUENCE;
      at += isForward ? 2 : 1;
    } else {
      if (byte >= LITERAL) short[end++] = LITERAL;
      short[end++] = byte;
    }
  }
  return short.subarray(0, end);
}

export function expand(short: Uint8Array): Uint8Array {
  const output = new Uint8Array(3 * short.length);
  let end = 0;
  for (let at = 0; at < short.length; at++) {
    const byte = short[at] as number;
    if (byte > LITERAL) {
      output[end++] = ESC;
      output[end++] = BRACKET;
      if (byte === FORWARD) output[end++] = C;
    } else output[end++] = byte === LITERAL ? (short[++at] as number) : byte;
  }
  return output.subarray(0, end);
}
