import X from "lucide-solid/icons/x";
import { createMemo, For, Index, type JSX, type ParentProps, Show } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { member } from "../../client/store.ts";
import { AwayNotice } from "../../features/machines/tag.tsx";
import { Button } from "../../ui/button.tsx";
import { arrange, layout, layoutOf } from "./arrangement.ts";
import { Divider } from "./divider.tsx";
import { type Box, boxesOf, closeSplit, moveEdge, splitShowing, splitsOf } from "./layout.ts";
import { SessionView } from "./session-view.tsx";
import { Welcome } from "./welcome.tsx";
import { workspace } from "./workspace.ts";

export const percent = (part: number): string => `${part * 100}%`;

const WHOLE: Box = { left: 0, top: 0, width: 1, height: 1, column: 0, row: 0 };

/** A split's frame. At -1 it is hidden, and keeps its last size so that its terminal is not resized. */
function Frame(props: ParentProps<{ at: number; label: string }>): JSX.Element {
  const box = createMemo<Box>((last) => boxesOf(layout())[props.at] ?? last, WHOLE);
  const isFocused = (): boolean => props.at === layout().focus;
  const takeFocus = (): void =>
    void (props.at < 0 || isFocused() || arrange((draft) => Object.assign(draft, { focus: props.at })));
  return (
    <section
      class="split"
      classList={{ concealed: props.at < 0 }}
      aria-label={props.label}
      aria-current={isFocused() || undefined}
      style={{
        left: percent(box().left),
        top: percent(box().top),
        width: percent(box().width),
        height: percent(box().height),
      }}
      onPointerDown={takeFocus}
      onFocusIn={takeFocus}
    >
      {props.children}
    </section>
  );
}

function CloseButton(props: { at: number }): JSX.Element {
  return (
    <Show when={splitsOf(layout()).length > 1}>
      <Button
        variant="icon"
        aria-label="Close split"
        onClick={() => arrange((draft) => closeSplit(draft, props.at))}
      >
        <X />
      </Button>
    </Show>
  );
}

/** The edges above and to the left of a split. */
function Edges(props: { box: Box }): JSX.Element {
  return (
    <>
      <Show when={props.box.column > 0 && props.box.row === 0}>
        <Divider
          upright
          label="Width of the splits"
          at={props.box.left}
          style={{ left: percent(props.box.left) }}
          onMove={(by) => arrange(({ columns }) => moveEdge(columns, props.box.column - 1, by))}
        />
      </Show>
      <Show when={props.box.row > 0}>
        <Divider
          upright={false}
          label="Height of the splits"
          at={props.box.top}
          style={{
            left: percent(props.box.left),
            top: percent(props.box.top),
            width: percent(props.box.width),
          }}
          onMove={(by) =>
            arrange(({ columns }) => moveEdge(columns[props.box.column]?.splits ?? [], props.box.row - 1, by))
          }
        />
      </Show>
    </>
  );
}

/**
 * Every open session is mounted once, in one flat list, and a split only says where it shows. So no
 * terminal reconnects on a switch, and that holds for going back to the last workspace too.
 */
export function Splits(props: { visible: boolean }): JSX.Element {
  const recent = createMemo<(string | undefined)[]>(([last]) => [workspace()?.id, last], []);
  const mounted = createMemo<Session[]>((before) => {
    const tabs = [...layout().tabs, ...layoutOf(member("workspaces", recent()[1] ?? null)).tabs];
    const open = tabs.flatMap((id) => member("sessions", id) ?? []);
    // In the order that they have: an element that is moved loses its focus and its scroll position.
    return [...new Set([...before.filter((session) => open.includes(session)), ...open])];
  }, []);
  return (
    <div class="splits" classList={{ several: splitsOf(layout()).length > 1 }}>
      <For each={mounted()}>
        {(session) => {
          const at = createMemo(() => splitShowing(layout(), session.id));
          const visible = createMemo(() => props.visible && at() >= 0);
          const focused = createMemo(() => visible() && at() === layout().focus);
          return (
            <Frame at={at()} label={`Split ${at() + 1}: ${session.title}`}>
              <SessionView
                session={session}
                visible={visible()}
                focused={focused()}
                trail={<CloseButton at={at()} />}
              />
            </Frame>
          );
        }}
      </For>
      <Index each={splitsOf(layout())}>
        {(split, at) => (
          <Show when={!member("sessions", split().sessionId)}>
            <Frame at={at} label={`Split ${at + 1}: empty`}>
              <Show
                when={split().sessionId}
                fallback={
                  <Welcome focused={props.visible && at === layout().focus}>
                    <CloseButton at={at} />
                  </Welcome>
                }
              >
                {(id) => (
                  <div class="row">
                    <AwayNotice of={id()}>Its session will show here when it is back.</AwayNotice>
                    <CloseButton at={at} />
                  </div>
                )}
              </Show>
            </Frame>
          </Show>
        )}
      </Index>
      <Index each={boxesOf(layout())}>{(box) => <Edges box={box()} />}</Index>
    </div>
  );
}
