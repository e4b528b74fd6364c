import { defineConfig } from "vite";

// The program that shrinks pictures, apart from the server so that the server never loads it.
export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  ssr: { noExternal: true },
  build: {
    ssr: "server/sessions/conversation/shrink-main.ts",
    target: "node20",
    outDir: "dist",
    emptyOutDir: false,
    license: { fileName: "licenses-shrink.md" },
    rolldownOptions: { output: { entryFileNames: "shrink.js", codeSplitting: false, comments: false } },
  },
});
