import ShieldExclamationPoint from "lucide-solid/icons/shield-exclamation-point";
import { type JSX, Show } from "solid-js";
import { Notice } from "../../../ui/notice.tsx";

/** Says which calls a deny or an ask cannot stop, if there are any. */
export function NotCovered(props: { text: string | undefined }): JSX.Element {
  return (
    <Show when={props.text}>
      <Notice tone="waiting" icon={<ShieldExclamationPoint />}>
        {props.text}
      </Notice>
    </Show>
  );
}
