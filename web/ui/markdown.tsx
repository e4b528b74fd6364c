import { ErrorBoundary, type JSX, lazy, Suspense } from "solid-js";
import { Code } from "./visible.tsx";

const Rendered = lazy(() => import("./markdown-tokens.tsx"));

/** Shows the source until the parser has loaded, or if it fails: the text is never missing. */
export function Markdown(props: { text: string }): JSX.Element {
  return (
    <ErrorBoundary fallback={<Code text={props.text} />}>
      <Suspense fallback={<Code text={props.text} />}>
        <Rendered text={props.text} />
      </Suspense>
    </ErrorBoundary>
  );
}
