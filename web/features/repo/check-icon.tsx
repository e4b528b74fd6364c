import CircleCheck from "lucide-solid/icons/circle-check";
import CircleDashed from "lucide-solid/icons/circle-dashed";
import CircleMinus from "lucide-solid/icons/circle-minus";
import CircleX from "lucide-solid/icons/circle-x";
import type { JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { CheckState } from "../../../shared/repo/model.ts";

export const CHECK_LOOKS = {
  failed: { icon: CircleX, tone: "bad", word: "Failed" },
  pending: { icon: CircleDashed, tone: "waiting", word: "Pending" },
  passed: { icon: CircleCheck, tone: "good", word: "Passed" },
  skipped: { icon: CircleMinus, tone: "neutral", word: "Skipped" },
} as const;

export function CheckIcon(props: { state: CheckState }): JSX.Element {
  return <Dynamic component={CHECK_LOOKS[props.state].icon} data-tone={CHECK_LOOKS[props.state].tone} />;
}
