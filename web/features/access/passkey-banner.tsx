import "./access.css";
import ScanFace from "lucide-solid/icons/scan-face";
import { type JSX, Show } from "solid-js";
import { api } from "../../client/client.ts";
import { prove } from "../../client/prove.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { serverNow } from "../../ui/clock.ts";
import { Sentence } from "../../ui/sentence.tsx";

/** Up while the server holds this device to the `approve` role. A proof renews the link, and every page with it. */
export default function PasskeyBanner(): JSX.Element {
  const status = createQuery(() => api("GET /api/passkey"));
  const confirm = createAction(async () => status.set(await prove()));
  const unproven = (): boolean => {
    const { enrolled, required, provenUntil } = status.value() ?? {};
    return Boolean(enrolled || required) && (provenUntil ?? 0) <= serverNow();
  };
  return (
    <Show when={unproven()}>
      <div class="passkey-banner" role="status">
        <ScanFace />
        <p>
          <Sentence text={confirm.error() ?? "Terminals, files and devices need your passkey."} />
        </p>
        <Button variant="primary" held={confirm.busy()} onClick={confirm.run}>
          {status.value()?.enrolled ? "Use passkey" : "Add passkey"}
        </Button>
      </div>
    </Show>
  );
}
