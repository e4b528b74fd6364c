import { MAX_HOOK_BYTES } from "../../../../shared/agents/limits.ts";
import { AppError } from "../../../../shared/errors.ts";
import { HOOK_PAYLOAD_WAIT_MS } from "../../../../shared/todos/limits.ts";
import type { TodoCaller } from "../../setup.ts";

async function readPayload(): Promise<{ session_id?: unknown } | undefined> {
  // Standard input that stays open and empty is not a hook's payload, and must not make the command hang.
  const timer = setTimeout(() => process.stdin.destroy(), HOOK_PAYLOAD_WAIT_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin) {
      timer.refresh();
      size += chunk.length;
      if (size > MAX_HOOK_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    // The wait ran out. What has come by then may still be whole.
  }
  clearTimeout(timer);
  if (size > MAX_HOOK_BYTES) {
    throw new AppError("too_large", `The input is over ${MAX_HOOK_BYTES / 2 ** 20} MB. Use --session ID.`);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks)).trim();
  try {
    return text.startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    // Going by the environment instead could end a parent session's list.
    throw new AppError("bad_request", "The input is not a hook's JSON. Pass the payload whole, or none.");
  }
}

function checked(typed: string): string {
  // Claude Code's own ids are UUIDs in lower case.
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(typed)) return typed.toLowerCase();
  if (/^[\w.-]{1,128}$/.test(typed)) return typed;
  throw new AppError(
    "bad_request",
    "A session id has up to 128 of A-Z, a-z, 0-9, _ . and -. Give one like that.",
  );
}

/** A hook's payload wins, then the flag, then the environment. */
export async function findCaller(flag: string | undefined, madeForHooks: boolean): Promise<TodoCaller> {
  const { CLAUDE_CODE_SESSION_ID, CLAUDE_PID = "", CLAUDE_PROJECT_DIR } = process.env;
  // Only hooks get CLAUDE_PROJECT_DIR. Elsewhere, the input may be meant for a shell loop around us.
  const payload =
    (madeForHooks || CLAUDE_PROJECT_DIR) && !process.stdin.isTTY ? await readPayload() : undefined;
  const fromHook = typeof payload?.session_id === "string" ? payload.session_id.trim() : "";
  const id = fromHook || (flag ?? CLAUDE_CODE_SESSION_ID)?.trim();
  if (!id) throw new AppError("no_todo_session");
  const pid = /^[1-9]\d{0,8}$/.test(CLAUDE_PID) ? Number(CLAUDE_PID) : null;
  return { id: checked(id), pid, cwd: CLAUDE_PROJECT_DIR || process.cwd() };
}
