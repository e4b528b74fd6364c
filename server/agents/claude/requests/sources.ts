import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { chosenOption } from "../../../../shared/inbox/role-needed.ts";
import type { Delivery, Source } from "../../../inbox/inbox.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { DEAF_MS, type Dialog } from "../screen/screen.ts";
import type { Desk } from "./desk.ts";
import { dialogIn, LAG_MS } from "./judge.ts";
import { pressOption } from "./press-option.ts";
import { REASK_MS } from "./prompt.ts";

type FindDesk = (item: Item) => Desk | undefined;
type Deliver = () => Promise<Delivery>;

const LOOK_AGAIN_MS = 50;

function byScreen(desk: Desk, dialog: Dialog | undefined, answer: Answer): Deliver | undefined {
  const { pane, status } = desk.session;
  const option = dialog && chosenOption(dialog.options, answer);
  if (!pane || !dialog || !option || answer.message) return undefined;
  return async () => {
    await sleep(Math.max(0, desk.shown.since + DEAF_MS - steadyNow()));
    return pressOption(pane, option, async () => {
      const sight = await desk.look();
      const now = dialogIn(sight);
      return now?.fingerprint === dialog.fingerprint && sight.status?.since === status?.since
        ? now
        : undefined;
    }).finally(() => desk.followUp());
  };
}

/** Answers a permission request through its open hook, or else through its dialog. */
export function hookSource(findDesk: FindDesk): Source {
  return {
    async prepare(item, answer) {
      const desk = findDesk(item);
      const prompt = desk?.find(({ itemId }) => itemId === item.id);
      if (!desk || !prompt) return undefined;
      const start = steadyNow();
      while (steadyNow() - start < REASK_MS + LAG_MS) {
        const { screen } = await desk.look();
        if (!prompt.pending) return undefined;
        if (prompt.path !== "direct") {
          // The rule that "always" saves depends on the path, and must be the one that was shown.
          return answer.decision === "always" && item.path !== "screen"
            ? undefined
            : byScreen(desk, prompt.dialog, answer);
        }
        // A dialog that has just left the screen was answered there, and the file is about to say so.
        const vanished = prompt.request.seen && screen?.showing === "prompt" && steadyNow() - start < LAG_MS;
        if (prompt.hookOpen && !vanished) {
          return () => {
            desk.followUp();
            return prompt.send(answer);
          };
        }
        await sleep(LOOK_AGAIN_MS);
      }
      return undefined;
    },
  };
}

/** Answers a dialog that no hook told of. */
export function screenSource(findDesk: FindDesk): Source {
  return {
    async prepare(item, answer) {
      const desk = findDesk(item);
      await desk?.look();
      if (desk?.screenItem.current?.itemId !== item.id || item.path === "none") return undefined;
      const { screenItem } = desk;
      const deliver = byScreen(desk, screenItem.dialog, answer);
      return (
        deliver &&
        (async () => {
          const delivery = await deliver();
          // The dialog is still up, and gets a new item.
          if (delivery === "unconfirmed" && screenItem.current?.itemId === item.id) screenItem.end("gone");
          return delivery;
        })
      );
    },
  };
}
