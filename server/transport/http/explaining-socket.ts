import { WebSocket } from "ws";
import { MAX_FRAME_BYTES } from "../../../shared/platform/limits.ts";

const REASONS: Record<number, string> = {
  1002: "That is not a valid frame.",
  1007: "A text frame must be UTF-8.",
  1009: `A frame is at most ${MAX_FRAME_BYTES / 1024} KB.`,
};

/** ws refuses a bad frame with a code alone. This adds the reason. */
export class ExplainingSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, reason ?? REASONS[code ?? 0]);
  }
}
