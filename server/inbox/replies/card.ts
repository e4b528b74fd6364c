import { endOf } from "../../../shared/inbox/abridge.ts";
import type { Card } from "../../../shared/inbox/contract.ts";
import { MAX_REPLY_CHARACTERS, REPLY_TITLE_CHARACTERS } from "../../../shared/inbox/limits.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";

/** Enough to hold the whole of a private key whose last lines would be in the title. */
const MASKED_CHARACTERS = 8000;

/** Markdown's commonest marks, and the joiners inside emoji, which a title would spell out. */
const MARKS = /^#{1,6} |^```.*|\*\*|`|\u200d|\ufe0f/gm;

/** The title is the end of the message, where the question is. It goes to lock screens and logs. */
export function cardForReply(text: string): Extract<Card, { kind: "reply" }> {
  const plain = maskSecrets(text.slice(-MASKED_CHARACTERS)).replace(MARKS, "").trim();
  return {
    kind: "reply",
    title: visibleText(endOf(plain, REPLY_TITLE_CHARACTERS).replace(/\s+/g, " ")) || "Finished",
    detail: { text: endOf(text, MAX_REPLY_CHARACTERS), changes: null, abridged: false },
  };
}
