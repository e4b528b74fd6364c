import { type Accessor, type Component, createSignal, Show } from "solid-js";

function atLeast(pixels: number): Accessor<boolean> {
  const query = matchMedia(`(min-width: ${pixels}px)`);
  const [matches, setMatches] = createSignal(query.matches);
  query.addEventListener("change", () => setMatches(query.matches));
  return matches;
}

/** Room for a sidebar, tabs and splits. */
export const isWide = atLeast(1000);

/** Room for the list beside one session, as on a tablet held upright. */
export const isMedium = atLeast(740);

/** For a page whose address, in a wide window, belongs to the wide layout, which outlives any page. */
export function unlessWide(Page: Component): Component {
  return () => (
    <Show when={!isWide()}>
      <Page />
    </Show>
  );
}
