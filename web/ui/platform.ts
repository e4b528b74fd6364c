export function isDesktop(): boolean {
  return !isIos() && matchMedia("(pointer: fine)").matches;
}

/** An iPad calls itself a Mac, and is told from one by its touch screen. */
export function isIos(): boolean {
  return /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
}

export function isInstalled(): boolean {
  const { standalone } = navigator as { standalone?: boolean };
  return standalone ?? matchMedia("(display-mode: standalone)").matches;
}

export const isMac = navigator.userAgent.includes("Macintosh");

/** Many of a Mac's layouts type @, | and brackets with Option. */
export function typesWithOption({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return isMac && altKey && !ctrlKey && !metaKey && /^[@#[\]{}|\\~^`$]$/.test(key);
}
