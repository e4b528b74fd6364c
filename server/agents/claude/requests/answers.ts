// The way back: from a device's answer to the hook or the keys that carry it.
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer, Item } from "../../../../shared/inbox/contract.ts";
import { chosenOption } from "../../../../shared/inbox/role-needed.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { typeInPane } from "../../../tmux/input.ts";
import type { Deliver, Source } from "../../requests.ts";
import { DEAF_MS, type Dialog, endsAgent, isSameDialog } from "../screen/screen.ts";
import { dialogIn } from "./evidence.ts";
import { type LookForDialog, pressOption } from "./press-option.ts";
import { routeOf } from "./route.ts";
import type { SessionRequests } from "./session-requests.ts";

type RequestsFor = (item: Item) => SessionRequests | undefined;

const OBSERVE_AGAIN_MS = 50;

/** Answers a hook's request through that hook, or else through its dialog. */
export function hookSource(requestsFor: RequestsFor): Source {
  return {
    async prepare(item, answer) {
      const { id } = item;
      const requests = requestsFor(item);
      const since = steadyNow();
      while (requests?.find(id)) {
        const { screen } = await requests.observe();
        const request = requests.find(id);
        const route = routeOf(request, { answer, shownPath: item.path, since, screen }, steadyNow());
        if (route === "refuse") break;
        if (route === "hook") return () => requests.answerByHook(id, answer);
        if (route === "keys") {
          const press = byKeys(requests, request?.dialog, answer);
          if (!press) break;
          return () => {
            requests.dispatch({ type: "answered-by-keys", id });
            return press().finally(() => requests.dispatch({ type: "keys-done", id }));
          };
        }
        await sleep(OBSERVE_AGAIN_MS);
      }
      return undefined;
    },
  };
}

/** Answers a dialog that no hook told of. */
export function screenSource(requestsFor: RequestsFor): Source {
  return {
    async prepare(item, answer) {
      const requests = requestsFor(item);
      await requests?.observe();
      if (requests?.unhooked.itemId !== item.id || item.path === "none") return undefined;
      const { unhooked } = requests;
      const press = byKeys(requests, unhooked.dialog, answer);
      if (!press) return undefined;
      return () => unhooked.deliver(press);
    },
  };
}

function byKeys(requests: SessionRequests, dialog: Dialog | undefined, answer: Answer): Deliver | undefined {
  const { pane, status } = requests.session;
  const option = dialog && chosenOption(dialog.options, answer);
  if (!pane || !dialog || !option || answer.message) return undefined;
  const look: LookForDialog = async () => {
    const observation = await requests.observe();
    // An ended session's screen is not read. Its end bears out only an option that asks for that.
    if (requests.session.ending && endsAgent(option)) return "gone";
    if (observation.status?.since !== status?.since) return "gone";
    if (!observation.screen) return "unread";
    const shown = dialogIn(observation);
    if (!shown || !isSameDialog(shown, dialog)) return "gone";
    // A tmux that stalls may get to the key only after the dialog has closed.
    return { dialog: shown, type: (key) => typeInPane(pane, key, { ifMark: observation.mark }) };
  };
  return async () => {
    await sleep(Math.max(0, requests.shown.since + DEAF_MS - steadyNow()));
    return pressOption(option, look).finally(() => requests.observeSoon());
  };
}
