import { createSignal, type JSX, Show } from "solid-js";
import { MAX_IMAGE_BYTES } from "../../../shared/repo/limits.ts";
import { addressOf } from "../../client/client.ts";
import { useRepo } from "./context.ts";

interface PictureProps {
  label: string;
  path: string;
  /** Without it, the file on disk. */
  commit?: string;
  version?: string;
}

export function Picture(props: PictureProps): JSX.Element {
  const { params } = useRepo();
  const [size, setSize] = createSignal("");
  const [broken, setBroken] = createSignal<string>();
  const address = (): string => {
    const query = { path: props.path, commit: props.commit, version: props.version };
    return addressOf("GET /api/sessions/:id/image", { params, query });
  };
  return (
    <figure class="repo-picture">
      <figcaption>
        {props.label} {size()}
      </figcaption>
      <Show
        when={broken() !== address()}
        fallback={<p>This image is damaged, or over {MAX_IMAGE_BYTES / 1024 / 1024} MB.</p>}
      >
        <img
          src={address()}
          alt={`${props.path}, ${props.label.toLowerCase()}`}
          onLoad={({ currentTarget: image }) => setSize(`· ${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setBroken(address())}
        />
      </Show>
    </figure>
  );
}
