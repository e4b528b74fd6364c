import { z } from "zod";
import { MAX_DETAIL_BYTES } from "../../../../shared/inbox/limits.ts";
import type { AppServer, ServerRequest } from "../app-server/client.ts";
import type { FileUpdate } from "../threads/protocol.ts";
import type { Thread } from "../threads/thread.ts";
import { readWholeTurn } from "../threads/whole-turn.ts";
import { type Ask, leftToTerminal } from "./ask.ts";
import { askAboutCommand } from "./command.ts";
import { askForMcpServer } from "./elicitation.ts";
import { askAboutFiles } from "./file-change.ts";
import { askForPermissions } from "./permissions.ts";
import { askQuestions } from "./questions.ts";

const OfItem = z.object({ itemId: z.string() });

/** The terminal runs some tools itself. Its part is not ours to answer. */
const FOR_THE_TERMINAL = "item/tool/call";

const NOT_KNOWN = "This version of Codex asks in a way that is not known here.";

/** Turns the app server's requests into cards. */
export class RequestReader {
  readonly #server: AppServer;
  /** Calls whose turn was asked for and never came. A turn too large to take ends the connection. */
  readonly #sought = new Set<string>();

  constructor(server: AppServer) {
    this.#server = server;
  }

  /** Undefined for a request that is not for a person. */
  async read(thread: Thread, request: ServerRequest): Promise<Ask | undefined> {
    const ask = await this.#byMethod(thread, request).catch(() => leftToTerminal(NOT_KNOWN));
    if (!ask || Buffer.byteLength(JSON.stringify(ask.card)) <= MAX_DETAIL_BYTES) return ask;
    // A deny still holds for what no card can show.
    const { acts, cwd, quietRefusal = ask.resultFor?.({ decision: "deny" }) } = ask;
    return { ...leftToTerminal("This request is too large to show here."), acts, cwd, quietRefusal };
  }

  async #byMethod(thread: Thread, { method, params }: ServerRequest): Promise<Ask | undefined> {
    switch (method) {
      case "item/commandExecution/requestApproval":
        return askAboutCommand(params);
      case "item/fileChange/requestApproval": {
        const updates = await this.#updatesOf(thread, OfItem.parse(params).itemId);
        if (!updates?.length) return leftToTerminal("Codex asks to change files, and did not say how.");
        return askAboutFiles(params, updates, thread.info?.cwd ?? "/");
      }
      case "item/permissions/requestApproval":
        return askForPermissions(params);
      case "item/tool/requestUserInput":
        return askQuestions(params);
      case "mcpServer/elicitation/request":
        return askForMcpServer(params);
      default:
        return method !== FOR_THE_TERMINAL && thread.waitingSince ? leftToTerminal(NOT_KNOWN) : undefined;
    }
  }

  /** The request names only its call. */
  async #updatesOf(thread: Thread, itemId: string): Promise<FileUpdate[] | undefined> {
    const { calls } = thread;
    if (calls.has(itemId) || this.#sought.has(itemId)) return calls.get(itemId)?.changes;
    this.#sought.add(itemId);
    const items = await readWholeTurn(this.#server, thread);
    this.#sought.delete(itemId);
    return items.find(({ id }) => id === itemId)?.changes;
  }
}
