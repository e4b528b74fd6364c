import { defineConfig } from "vite";

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  // All but the native modules are bundled: a start reads a few files, not a thousand, and an
  // installation gets the versions that were tested.
  ssr: { noExternal: true, external: ["better-sqlite3", "node-pty"] },
  build: {
    ssr: "server/cli/main.ts",
    target: "node20",
    outDir: "dist",
    // dist/web is the app's own build.
    emptyOutDir: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      output: [
        { entryFileNames: "cli.js", chunkFileNames: "[name].js" },
        // The same program in one file, whose lazy parts are read at the start and run when needed.
        { entryFileNames: "up.js", codeSplitting: false, comments: false },
      ],
    },
  },
});
