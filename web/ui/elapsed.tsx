import type { JSX } from "solid-js";
import { formatDuration } from "../../shared/platform/duration.ts";
import { serverNow } from "./clock.ts";

/** The ticking time since an instant of the server's. */
export function Elapsed(props: { since: number }): JSX.Element {
  return (
    <time datetime={new Date(props.since).toISOString()}>{formatDuration(serverNow() - props.since)}</time>
  );
}
