import { renderUnicodeCompact } from "uqr";
import type { Invitation } from "../../shared/access/devices/contract.ts";
import { CODE_LIFETIME_MS } from "../../shared/access/devices/limits.ts";

export function describeInvitation({ url, code, locked }: Invitation): string {
  const qr = renderUnicodeCompact(url, { border: 2 });
  // White on black whatever the terminal's theme, or a camera would see it inverted.
  const shown = process.stdout.isTTY ? qr.replace(/^.+$/gm, "\x1b[97;40m$&\x1b[0m") : qr;
  const local = url.startsWith("http://127.0.0.1:");
  return [
    shown,
    `Scan it, or open  ${url}`,
    `or type the code  ${code}  (good once, for ${CODE_LIFETIME_MS / 60_000} minutes)`,
    ...(local ? ["This address works on this machine only. For a phone, run `pocketdeck setup`."] : []),
    ...(locked
      ? ["pocketdeck is locked, so this code does not work yet. Run `pocketdeck unlock` first."]
      : []),
  ].join("\n");
}
