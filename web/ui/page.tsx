import ChevronLeft from "lucide-solid/icons/chevron-left";
import { type JSX, onMount, type ParentProps, Show } from "solid-js";

interface PageProps extends ParentProps {
  title: JSX.Element;
  back?: { href: string; label: string };
  actions?: JSX.Element;
  wide?: boolean;
}

export function Page(props: PageProps): JSX.Element {
  let heading!: HTMLHeadingElement;
  // When the link that led here is gone, a screen reader would be left nowhere.
  onMount(() => document.activeElement === document.body && heading.focus({ preventScroll: true }));
  return (
    <div class="page" classList={{ wide: props.wide }}>
      <header class="page-head" classList={{ nested: Boolean(props.back) }}>
        <Show when={props.back}>
          {(back) => (
            <a class="button" data-variant="icon" href={back().href} aria-label={`Back to ${back().label}`}>
              <ChevronLeft />
            </a>
          )}
        </Show>
        <h1 ref={heading} tabindex={-1}>
          {props.title}
        </h1>
        {props.actions}
      </header>
      {props.children}
    </div>
  );
}

export function Section(props: ParentProps<{ title: string }>): JSX.Element {
  return (
    <section class="section">
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function Empty(props: ParentProps<{ icon: JSX.Element; title: string }>): JSX.Element {
  return (
    <div class="empty">
      {props.icon}
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Loading(props: { from?: string }): JSX.Element {
  return <p class="empty loading">Waiting for {props.from ?? "your Mac"}…</p>;
}
