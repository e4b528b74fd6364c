import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import solid from "vite-plugin-solid";

/** The server sends these as they are, and so compresses nothing while it runs. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }) {
    for (const name of readdirSync(join(dir, "assets"))) {
      const path = join(dir, "assets", name);
      const content = readFileSync(path);
      writeFileSync(`${path}.gz`, gzipSync(content, { level: 9 }));
      writeFileSync(`${path}.br`, brotliCompressSync(content));
    }
  },
};

export default defineConfig({
  root: "web",
  logLevel: "warn",
  // Safari 16.4 is the first with Web Push on iOS.
  build: { outDir: "../dist/web", emptyOutDir: true, target: ["safari16.4", "chrome111", "firefox115"] },
  plugins: [
    solid(),
    precompress,
    VitePWA({
      strategies: "injectManifest",
      srcDir: "sw",
      filename: "sw.ts",
      injectRegister: false,
      injectManifest: { rollupFormat: "iife", globPatterns: ["**/*.{html,js,css,svg}"] },
      manifest: {
        id: "/",
        name: "pocketdeck",
        short_name: "pocketdeck",
        description: "See every coding agent's session, and answer the one that waits.",
        display: "standalone",
        background_color: "#111113",
        theme_color: "#111113",
        icons: [
          { src: "icon-192.png", sizes: "192x192", type: "image/png" },
          { src: "icon-512.png", sizes: "512x512", type: "image/png" },
          { src: "icon-maskable.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
        ],
      },
    }),
  ],
});
