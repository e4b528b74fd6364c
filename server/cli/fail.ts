import { AppError } from "../../shared/errors.ts";
import { dataFolder } from "../platform/home.ts";
import { storageFault } from "../platform/storage-faults.ts";

export function fail(cause: Error): never {
  const error =
    cause instanceof AppError
      ? cause
      : (storageFault(cause, dataFolder()) ?? new AppError("internal", cause.message));
  if (process.argv.includes("--json")) console.log(JSON.stringify(error.toBody()));
  console.error(`pocketdeck: ${error.message}`);
  process.exit(1);
}
