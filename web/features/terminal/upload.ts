import { machineOf } from "../../../shared/machines/ids.ts";
import { MAX_UPLOAD_BYTES } from "../../../shared/terminal/limits.ts";
import { upload } from "../../client/client.ts";

/** Stores files on the session's machine. Each path is escaped as a terminal escapes a dropped file's. */
export async function uploadFiles(sessionId: string, files: File[]): Promise<string[]> {
  const machine = machineOf(sessionId);
  const tooLarge = files.find(({ size }) => size > MAX_UPLOAD_BYTES);
  if (tooLarge) {
    throw new Error(`${tooLarge.name} is larger than ${MAX_UPLOAD_BYTES / 2 ** 20} MB, so nothing was sent.`);
  }
  const stored = await Promise.all(
    files.map((file) => upload("POST /api/uploads", { query: { name: file.name }, machine }, file)),
  );
  return stored.map(({ path }) => path.replace(/[^\p{L}\p{M}\p{N}/._-]/gu, "\\$&"));
}

/** Takes the files that are pasted or dropped on `element`. */
export function acceptFiles(element: HTMLElement, take: (files: File[]) => void): void {
  function intercept(event: Event, transfer: DataTransfer | null): void {
    if (!transfer?.files.length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    take([...transfer.files]);
  }
  element.addEventListener(
    "paste",
    (event) => {
      // Text from a spreadsheet or a word processor comes with a picture of itself.
      const { types = [] as readonly string[] } = event.clipboardData ?? {};
      if (!types.includes("text/plain") || !types.includes("text/html"))
        intercept(event, event.clipboardData);
    },
    { capture: true },
  );
  element.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  element.addEventListener("drop", (event) => intercept(event, event.dataTransfer));
}
