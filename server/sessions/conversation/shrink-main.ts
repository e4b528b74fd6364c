// A program of its own, built as dist/shrink.js: decoding must cost the server neither time nor memory.
import { buffer } from "node:stream/consumers";
import { shrink } from "./shrink.ts";

process.stdout.write((await shrink(await buffer(process.stdin))).toString("base64"));
