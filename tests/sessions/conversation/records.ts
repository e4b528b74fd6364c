import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const record = (type: string, content: unknown, more = {}) =>
  `${JSON.stringify({ type, message: { role: type, content }, timestamp: "2026-01-01T00:00:00Z", ...more })}\n`;

export const prompt = (text: string, more = {}) => record("user", text, more);
export const reply = (text: string, more = {}) => record("assistant", [{ type: "text", text }], more);
export const result = (id: string, content: unknown, more = {}) =>
  record("user", [{ tool_use_id: id, type: "tool_result", content }], more);

export function transcriptOf(content: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "talk.jsonl");
  writeFileSync(path, content);
  return { path, ofSubagent: false };
}
