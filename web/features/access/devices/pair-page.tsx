import "./devices.css";
import { useLocation, useNavigate } from "@solidjs/router";
import Check from "lucide-solid/icons/check";
import { createSignal, type JSX, Show } from "solid-js";
import { MAX_DEVICE_NAME_CHARACTERS } from "../../../../shared/access/devices/limits.ts";
import { api } from "../../../client/client.ts";
import { device, setDevice } from "../../../client/device.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { TextField } from "../../../ui/fields.tsx";
import { ErrorNotice, Notice } from "../../../ui/notice.tsx";
import { guessDeviceName, ROLE_WORDS } from "./describe.ts";
import { linkCode, setLinkCode } from "./link-code.ts";

/** Pairing takes a tap, so that a link preview which runs scripts still cannot spend the code. */
export default function PairPage(): JSX.Element {
  const location = useLocation();
  const navigate = useNavigate();
  const [name, setName] = createSignal(device()?.name ?? guessDeviceName());
  const pair = createAction(async () => {
    const body = { code: linkCode(), name: name().trim() || guessDeviceName() };
    setDevice((await api("POST /api/pair", { body })).device);
    setLinkCode("");
    if (location.pathname.startsWith("/pair")) navigate("/", { replace: true });
  });
  api("GET /api/me").then(
    (reply) => setDevice(reply.device),
    () => {},
  );
  return (
    <main class="pair stack">
      <img src="/icon.svg" alt="" width="72" height="72" />
      <h1>Pair with your Mac</h1>
      <p class="muted">
        Run <code>pocketdeck pair</code> there for a code. It works once, for ten minutes.
      </p>
      <Show when={device()}>
        {(paired) => (
          <>
            <Notice tone="good" icon={<Check />}>
              <strong>Already paired as {paired().name}</strong>
              <p>{ROLE_WORDS[paired().role].label}. Pair again to change that.</p>
            </Notice>
            <a class="button" data-variant="primary" href="/">
              Open pocketdeck
            </a>
          </>
        )}
      </Show>
      <form
        class="panel padded"
        onSubmit={(event) => {
          event.preventDefault();
          pair.run();
        }}
      >
        <div class="stack">
          <TextField
            label="Pairing code"
            class="pairing-code"
            placeholder="XXXX-XXXX"
            autocapitalize="characters"
            required
            maxLength={100}
            value={linkCode()}
            onValue={setLinkCode}
          />
          <TextField
            label="Name of this device"
            maxLength={MAX_DEVICE_NAME_CHARACTERS}
            value={name()}
            onValue={setName}
          />
          <ErrorNotice message={pair.error()} />
          <Button type="submit" variant={device() ? undefined : "primary"} held={pair.busy()}>
            {device() ? "Pair again" : "Pair this device"}
          </Button>
        </div>
      </form>
    </main>
  );
}
