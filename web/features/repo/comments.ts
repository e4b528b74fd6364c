import { createMemo, createSignal } from "solid-js";
import { MAX_COMMENTS } from "../../../shared/repo/limits.ts";
import { type LineComment, reviewPrompt } from "../../../shared/repo/prompts.ts";
import { api } from "../../client/client.ts";
import { createDraft } from "../../ui/draft.ts";
import { randomId } from "../../ui/random-id.ts";

export type Anchor = Omit<LineComment, "text">;

export interface Comments {
  all(): LineComment[];
  textAt(anchor: Anchor): string | undefined;
  /** Empty text removes the comment. */
  write(anchor: Anchor, text: string): void;
  hasRoomFor(anchor: Anchor): boolean;
  /** The line whose comment is being typed. */
  editing(): Anchor | undefined;
  edit(anchor?: Anchor): void;
  send(): Promise<void>;
}

const isSame = (a: Anchor, b: Anchor): boolean =>
  a.line === b.line && a.path === b.path && a.removed === b.removed && a.quote === b.quote;

/** A working tree's unsent comments. They are kept as they are typed, and outlive a reload. */
export function createComments(sessionId: string, root: () => string | undefined): Comments {
  // The id changes with the text, so sending again after a lost reply delivers the prompt once.
  const none = { id: "", comments: [] as LineComment[] };
  const stored = createMemo(() => createDraft(`comments:${root()}`, none));
  const draft = (): typeof none => stored()[0]();
  const setDraft = (next: typeof none): void => stored()[1](next);
  const [editing, edit] = createSignal<Anchor>();
  const all = (): LineComment[] => draft().comments;
  const textAt = (anchor: Anchor): string | undefined => all().find((one) => isSame(one, anchor))?.text;
  return {
    all,
    textAt,
    editing,
    edit,
    hasRoomFor: (anchor) => all().length < MAX_COMMENTS || textAt(anchor) !== undefined,
    write(anchor, text) {
      const others = all().filter((one) => !isSame(one, anchor));
      const comments = text ? [...others, { ...anchor, text }] : others;
      comments.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
      setDraft(comments.length ? { id: randomId(), comments } : none);
    },
    async send() {
      const sent = draft();
      const body = { id: sent.id, text: reviewPrompt(sent.comments), agentOnly: true };
      await api("POST /api/sessions/:id/prompt", { params: { id: sessionId }, body });
      if (draft() === sent) setDraft(none);
    },
  };
}
