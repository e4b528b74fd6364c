import Unplug from "lucide-solid/icons/unplug";
import type { JSX } from "solid-js";
import { Notice } from "../../ui/notice.tsx";
import type { Dropped } from "./follow-item.ts";

/** For an item that still waits, as far as is known. Had the answer counted, the card would show its outcome. */
export function DroppedAnswer(props: { fate: Dropped; machine: string }): JSX.Element {
  return (
    <Notice tone="waiting" icon={<Unplug />}>
      <strong>
        {props.fate === "lost" ? "Your answer did not count" : "Not known if your answer counted"}
      </strong>
      <p>
        {props.fate === "lost"
          ? `The link dropped before ${props.machine} took it. Answer again.`
          : `The link dropped as it was sent. It is not sent again. Once ${props.machine} is back, this card says what happened.`}
      </p>
    </Notice>
  );
}
