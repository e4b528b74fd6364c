import { createSignal, For, type JSX, Show } from "solid-js";
import type { Loop } from "../../../shared/loop/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { Section } from "../../ui/page.tsx";
import { Visible } from "../../ui/visible.tsx";

/** Its files are shown with their round. */
const withoutFiles = (finding: string): string => finding.replace(/\nAttached: .*/g, "");

/** What the person has found or decided, which binds every later round. */
export function Findings(props: { loop: Loop }): JSX.Element {
  const { loop } = props;
  const [chosen, setChosen] = createSignal<string>();
  const withdraw = (finding: string): Promise<unknown> =>
    api("POST /api/loops/:id/orders", { params: { id: loop.id }, body: { type: "withdraw", finding } });
  return (
    <>
      <Show when={loop.baton.findings.length && loop.baton.state !== "done"}>
        <Section title="Your findings">
          <ul class="panel" aria-label="Findings">
            <For each={loop.baton.findings}>
              {(finding) => (
                <li class="row">
                  <p class="loop-finding">
                    <Visible text={withoutFiles(finding)} />
                  </p>
                  <Show when={may("full")}>
                    <Button variant="quiet" onClick={() => setChosen(finding)}>
                      Withdraw…
                    </Button>
                  </Show>
                </li>
              )}
            </For>
          </ul>
        </Section>
      </Show>
      <Show when={chosen()} keyed>
        {(finding) => (
          <FormDialog
            title="Withdraw this finding?"
            action="Withdraw it"
            onSubmit={() => withdraw(finding)}
            onClose={() => setChosen()}
          >
            <p class="loop-finding">
              <Visible text={withoutFiles(finding)} />
            </p>
            <small>From the next run on, it is no longer an acceptance criterion.</small>
          </FormDialog>
        )}
      </Show>
    </>
  );
}
