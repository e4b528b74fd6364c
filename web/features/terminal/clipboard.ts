import type { Terminal } from "@xterm/xterm";
import { MAX_PASTE_BYTES } from "../../../shared/terminal/limits.ts";
import type { Say } from "./status.tsx";
import { acceptFiles, uploadFiles } from "./upload.ts";
import { hasKeyboard } from "./xterm.ts";

const OSC_CLIPBOARD = 52;

/** Safari writes the clipboard only inside a click, so a refusal offers one. */
export async function copy(text: string, say: Say): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied", { brief: true });
  } catch {
    say("The browser wants a click to copy.", { action: { label: "Copy", run: () => copy(text, say) } });
  }
}

/** A program may write the clipboard of the terminal in use. A request to read it gets no answer. */
export function letProgramsCopy(term: Terminal, say: Say): void {
  term.parser.registerOscHandler(OSC_CLIPBOARD, (data) => {
    const base64 = /^\w*;([\w+/]{2,})=*$/.exec(data)?.[1]?.replaceAll("_", "/");
    if (base64 && base64.length % 4 !== 1 && hasKeyboard(term)) {
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      void copy(new TextDecoder().decode(bytes), say);
    }
    return true;
  });
}

export function handlePastes(sessionId: string, term: Terminal, host: HTMLElement, say: Say): void {
  acceptFiles(host, async (files) => {
    say("Uploading…");
    try {
      const paths = await uploadFiles(sessionId, files);
      say("Uploaded", { brief: true });
      for (const path of paths) term.paste(`${path} `);
    } catch (error) {
      say((error as Error).message);
    }
  });
  host.addEventListener(
    "paste",
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      // An escape could end the bracket early, and have the rest taken for keys.
      const text = event.clipboardData?.getData("text/plain").replace(/[^\P{Cc}\t\n\r]/gu, "") ?? "";
      if (new Blob([text]).size > MAX_PASTE_BYTES) {
        say(`That is more than ${MAX_PASTE_BYTES / 2 ** 20} MB, so it was not pasted. Drop it in as a file.`);
      } else if (text) term.paste(text);
    },
    { capture: true },
  );
}
