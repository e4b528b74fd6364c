import "./copyable-code.css";
import Check from "lucide-solid/icons/check";
import Copy from "lucide-solid/icons/copy";
import { createSignal, type JSX } from "solid-js";
import { createAction } from "./action.ts";
import { Button } from "./button.tsx";
import { ErrorNotice } from "./notice.tsx";
import { Code } from "./visible.tsx";

const SAYS_COPIED_MS = 2000;

export function CopyableCode(props: { text: string }): JSX.Element {
  const [copied, setCopied] = createSignal(false);
  const copy = createAction(async () => {
    await navigator.clipboard.writeText(props.text);
    setCopied(true);
    setTimeout(() => setCopied(false), SAYS_COPIED_MS);
  });
  const label = (): string => (copied() ? "Copied" : "Copy");
  return (
    <div class="copyable-code">
      <Code text={props.text} />
      <Button variant="icon" aria-label={label()} title={label()} onClick={() => copy.run()}>
        {copied() ? <Check /> : <Copy />}
      </Button>
      <ErrorNotice message={copy.error() && "The browser would not copy it. Select the text instead."} />
    </div>
  );
}
