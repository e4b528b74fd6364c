// Draws the PNG icons from web/public/icon.svg: `node --import tsx scripts/make-icons.ts`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launchChromium } from "../tests/support/browser.ts";

const FOLDER = join(import.meta.dirname, "..", "web", "public");
// The system rounds these itself, and may crop a maskable one to a circle of 80%.
const SQUARE = "#tile { rx: 0 }";
const ICONS = [
  { name: "icon-192.png", size: 192, css: "" },
  { name: "icon-512.png", size: 512, css: "" },
  { name: "apple-touch-icon.png", size: 180, css: SQUARE },
  { name: "icon-maskable.png", size: 512, css: `${SQUARE} #mark { scale: 0.85; transform-origin: center }` },
];

const svg = readFileSync(join(FOLDER, "icon.svg"), "utf8");
const browser = await launchChromium();
for (const { name, size, css } of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<style>body { margin: 0 } svg { display: block } ${css}</style>${svg}`);
  await page.screenshot({ path: join(FOLDER, name), omitBackground: true });
}
await browser.close();
