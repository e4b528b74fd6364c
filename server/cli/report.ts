export interface JsonFlag {
  json?: boolean;
}

/** Prints `data` for a script, or `text` for a person. */
export function report(options: JsonFlag, data: unknown, text: string): void {
  console.log(options.json ? JSON.stringify(data) : text);
}

/** The flags that every `todo` command takes. */
export interface TodoFlags extends JsonFlag {
  session?: string;
  dryRun?: boolean;
}
