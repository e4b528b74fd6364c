import Plus from "lucide-solid/icons/plus";
import { createEffect, type JSX, on } from "solid-js";
import { CommandButton } from "./command-button.tsx";
import { ListTools } from "./list-tools.tsx";
import { openSession } from "./route.ts";
import { SessionList } from "./session-list.tsx";

export function Sidebar(): JSX.Element {
  let sidebar!: HTMLElement;
  const showOpenRow = (): void =>
    sidebar.querySelector("a[aria-current]")?.scrollIntoView({ block: "nearest" });
  createEffect(on(openSession, () => requestAnimationFrame(showOpenRow)));
  return (
    <section ref={sidebar} class="sidebar dense" aria-label="Sidebar">
      <ListTools>
        <CommandButton command="newSession">
          <Plus />
        </CommandButton>
      </ListTools>
      <SessionList />
    </section>
  );
}
