import "./host.css";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Interrupted } from "../../../shared/host/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createQueryOfAll } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";
import { projectName } from "../sessions/describe.ts";

/** The sessions that a reboot ended. `none` is shown once it is known that there are none. */
export function ResumeOffer(props: { none?: JSX.Element }): JSX.Element {
  const offer = createQueryOfAll((machine) => api("GET /api/interrupted", { machine }));
  const [resumed, setResumed] = createSignal<string[]>([]);
  const waiting = (): Interrupted[] =>
    offer
      .replies()
      .flatMap(({ value }) => value.sessions)
      .filter(({ conversationId }) => !resumed().includes(conversationId));
  const resume = createAction(async (sessions: Interrupted[]) => {
    const failures: string[] = [];
    for (const { conversationId: id, title } of sessions) {
      await api("POST /api/conversations/:id/resume", { params: { id } }).then(
        () => setResumed([...resumed(), id]),
        ({ message }: Error) => failures.push(`${title}: ${message}`),
      );
    }
    if (failures.length) throw new Error(failures.join(" "));
  });
  const dismiss = createAction(async () => {
    for (const { machine } of offer.replies().filter(({ value }) => value.sessions.length)) {
      await api("DELETE /api/interrupted", { machine });
      offer.of(machine)?.set({ sessions: [] });
    }
  });
  return (
    <Show when={waiting().length} fallback={offer.replies().length > 0 && props.none}>
      <Section title="Open before the restart">
        <ul class="panel">
          <For each={waiting()}>
            {(session) => (
              <li class="row interrupted">
                <div>
                  <span class="truncate">{session.title}</span>
                  <small class="truncate">
                    {projectName({ id: session.conversationId, cwd: session.cwd })}
                  </small>
                </div>
                <Show when={may("full")}>
                  <Button
                    aria-label={`Resume ${session.title}`}
                    held={resume.busy()}
                    onClick={() => resume.run([session])}
                  >
                    Resume
                  </Button>
                </Show>
              </li>
            )}
          </For>
        </ul>
        <ErrorNotice message={resume.error() ?? dismiss.error()} />
        <Show when={may("full")}>
          <div class="host-actions">
            <Button variant="primary" held={resume.busy()} onClick={() => resume.run(waiting())}>
              Resume all
            </Button>
            <Button variant="quiet" held={resume.busy()} onClick={dismiss.run}>
              Dismiss
            </Button>
          </div>
        </Show>
      </Section>
    </Show>
  );
}
