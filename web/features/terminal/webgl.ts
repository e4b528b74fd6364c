import type { Terminal } from "@xterm/xterm";

let isSound: boolean | undefined;

/** Drawn in software, WebGL is slower than the DOM. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const facts = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = facts ? String(gl?.getParameter(facts.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(gl) && !/swiftshader|llvmpipe|software/i.test(renderer);
}

/** A browser takes the oldest context away when it has too many. That terminal goes back to the DOM. */
export async function useWebglIfSound(term: Terminal): Promise<void> {
  isSound ??= hasGraphicsCard();
  if (!isSound) return;
  const { WebglAddon } = await import("@xterm/addon-webgl");
  if (!term.element?.isConnected) return;
  const addon = new WebglAddon();
  addon.onContextLoss(() => addon.dispose());
  term.loadAddon(addon);
}
