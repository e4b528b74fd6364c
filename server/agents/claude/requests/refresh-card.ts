import type { AnswerPath } from "../../../../shared/inbox/contract.ts";
import type { RequestHost } from "../../requests.ts";
import { reasonIn } from "../calls/ask-reason.ts";
import { alwaysOnScreen } from "../calls/cards.ts";
import { describeLastingRules } from "../calls/lasting-rules.ts";
import type { Request } from "./request.ts";

/** Puts on a waiting card what may change: how it can be answered, and the reason that its dialog gives. */
export function refreshCard(host: RequestHost, { id, call, dialog }: Request, path: AnswerPath): void {
  const item = host.get(id);
  const isNewPath = item.path !== path;
  if (item.kind !== "permission") {
    if (isNewPath) host.revise(id, { path });
    return;
  }
  let { detail } = item;
  if (isNewPath) {
    const always = path === "screen" && dialog ? alwaysOnScreen(dialog) : describeLastingRules(call);
    detail = { ...detail, always };
  }
  if (dialog && !detail.reason) {
    const reason = reasonIn(dialog);
    if (reason || (detail.reasonUnread && dialog.whole)) detail = { ...detail, reason, reasonUnread: false };
  }
  if (detail !== item.detail) host.revise(id, { path, detail });
}
