import ChevronRight from "lucide-solid/icons/chevron-right";
import type { JSX } from "solid-js";

export function UndoLink(): JSX.Element {
  return (
    <div class="panel">
      <a class="row" href="/settings/undo">
        <span>
          Undo
          <small>Bring back what pocketdeck deleted or overwrote</small>
        </span>
        <ChevronRight class="muted" />
      </a>
    </div>
  );
}
