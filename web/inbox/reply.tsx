import type { JSX } from "solid-js";
import type { ItemOf } from "../../shared/inbox/contract.ts";
import { Markdown } from "../ui/markdown.tsx";

export function Reply(props: { item: ItemOf<"reply"> }): JSX.Element {
  return <Markdown text={props.item.detail.text} />;
}
