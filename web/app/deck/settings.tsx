import { createSignal, type JSX, Show } from "solid-js";
import { Button } from "../../ui/button.tsx";
import { Choice } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { chime, notifies, playsSound, setNotifies, setPlaysSound } from "./alerts.ts";
import { runCommand } from "./commands.ts";

export function DeckSettings(): JSX.Element {
  const [refusal, setRefusal] = createSignal<string>();
  async function chooseNotifications(wanted: boolean): Promise<void> {
    const allowed = wanted && (await window.Notification?.requestPermission()) === "granted";
    setNotifies(allowed);
    setRefusal(
      wanted && !allowed ? "This browser blocks notifications. Allow them in its site settings." : undefined,
    );
  }
  return (
    <Show when={isDesktop()}>
      <Section title="In this browser">
        <div class="panel">
          <Choice
            type="switch"
            label="Play a sound"
            hint="When something starts to wait for you"
            checked={playsSound()}
            onChecked={(on) => {
              setPlaysSound(on);
              if (on) chime();
            }}
          />
          <Choice
            type="switch"
            label="Show a desktop notification"
            hint="At once, while this window is open behind others"
            checked={notifies()}
            onChecked={chooseNotifications}
          />
          <div class="row">
            <span>Keyboard shortcuts</span>
            <Button onClick={() => runCommand("help")}>See and change</Button>
          </div>
        </div>
        <ErrorNotice message={refusal()} />
      </Section>
    </Show>
  );
}
