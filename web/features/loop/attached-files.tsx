import Paperclip from "lucide-solid/icons/paperclip";
import { createSignal, For, type JSX, Show } from "solid-js";
import { imageType } from "../../../shared/repo/images.ts";
import { toWireRequest } from "../../../shared/request.ts";
import { apiAddress } from "../../client/address.ts";

function AttachedFile(props: { loopId: string; path: string }): JSX.Element {
  const call = { params: { id: props.loopId }, query: { path: props.path } };
  const address = apiAddress(toWireRequest("GET /api/loops/:id/attachment", call).path);
  const name = props.path.replace(/^.*\/\w+-/, "");
  const [isShown, setShown] = createSignal(Boolean(imageType(name)));
  return (
    <li>
      <a href={address} target="_blank" rel="noopener">
        <Show
          when={isShown()}
          fallback={
            <>
              <Paperclip /> <span class="truncate">{name}</span>
            </>
          }
        >
          <img src={address} alt={name} loading="lazy" onError={() => setShown(false)} />
        </Show>
      </a>
    </li>
  );
}

/** The photos and logs that came with a round's answers. */
export function AttachedFiles(props: { loopId: string; paths: string[] }): JSX.Element {
  return (
    <Show when={props.paths.length}>
      <ul class="loop-attachments" aria-label="Attachments">
        <For each={props.paths}>{(path) => <AttachedFile loopId={props.loopId} path={path} />}</For>
      </ul>
    </Show>
  );
}
