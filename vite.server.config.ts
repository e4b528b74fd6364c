import { defineConfig } from "vite";

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  build: {
    ssr: "server/cli/main.ts",
    target: "node20",
    outDir: "dist",
    // dist/web is the app's own build.
    emptyOutDir: false,
    rolldownOptions: { output: { entryFileNames: "cli.js", chunkFileNames: "[name].js" } },
  },
});
