// xterm writes inline styles, which the content security policy forbids. These hand the same text
// to the CSSOM, which only a script can reach, so the policy needs no `unsafe-inline`.

HTMLSpanElement.prototype.setAttribute = function (name, value) {
  if (name === "style") this.style.cssText = value;
  else HTMLElement.prototype.setAttribute.call(this, name, value);
};

/** It restyles every row at each change of focus, for a colour that the palette leaves the same. */
const FOCUSED_SELECTION = /[^{}]*\.focus \.xterm-selection div \{[^}]*\}/;

function createStyle(): HTMLElement {
  const sheet = new CSSStyleSheet();
  const remove = (): void => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return Object.defineProperties(document.createElement("template"), {
    textContent: { set: (css: string) => sheet.replaceSync(css.replace(FOCUSED_SELECTION, "")) },
    remove: { value: remove },
  });
}

/** Each `<style>` that `work` makes is a constructed style sheet. xterm makes them with a renderer. */
export function withStrictStyles(work: () => void): void {
  const create = document.createElement.bind(document);
  Object.assign(document, {
    createElement: (tag: string) => (tag === "style" ? createStyle() : create(tag)),
  });
  try {
    work();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
}
