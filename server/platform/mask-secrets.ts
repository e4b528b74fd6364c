import { rules } from "@secretlint/secretlint-rule-preset-recommend";

type Span = readonly [start: number, end: number];
type Rule = ReturnType<(typeof rules)[number]["create"]>;

const MASK = "•••";

// secretlint's filter would let a comment in the text switch the masking off.
const SCANNERS = rules.filter(({ meta }) => !meta.id.endsWith("filter-comments"));

const NAME =
  "(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|(?:api|access|secret|private|master)[_-]?key|_key|_pass)";
const VALUE = String.raw`(?:"(?<double>[^"\n]+)|'(?<single>[^'\n]+)|(?<bare>[^\s"'&;|\`]+))`;

/** Credentials that have no vendor's shape, and are known by their place. The named groups are masked. */
const BY_PLACE = [
  new RegExp(`${NAME}(?:=|["']\\s?[:=]\\s?|\\s=\\s(?=["'])|: (?=["']|\\S{0,64}\\d))${VALUE}`, "dgi"),
  new RegExp(String.raw`\s--[\w-]{0,40}${NAME} (?!-)${VALUE}`, "dgi"),
  // As `aws configure set` and `npm config set` take them, and `gh secret set`.
  new RegExp(String.raw`\bconfig\w{0,3} set \S{0,256}${NAME} (?!-)${VALUE}`, "dgi"),
  new RegExp(String.raw`\bsecret set\b[^\n]{0,256}?\s(?:-b|--body)[ =]${VALUE}`, "dg"),
  new RegExp(
    String.raw`\becho ${VALUE}["']? ?\|[^\n|]{0,256}?(?:--password-stdin|--with-token|secret (?:set|put))`,
    "dg",
  ),
  // In a reply's Markdown, such as "**Password:** `hunter2`".
  /\b(?:password|passphrase|secret|token|(?:api|access|secret) key)(?:\*{0,2}:\*{0,2}| is) `(?<code>[^`\n]+)`/dgi,
  /[?&](?:key|sig|signature)=(?<value>[\w%.~+/=-]{12,})/dg,
  /\bcookie: ?(?<pairs>[\w.-]+=[^\n"']+)/dgi,
  /\b(?:authorization|cookie|x-api-key)["']?: ?["']?(?:(?:bearer|basic|token) )?(?<value>[^\s"']+)/dgi,
  /\bBearer (?<value>[\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@]{0,256}:(?<password>[^\s/]{1,256})@/dg,
  /\s(?:-u|--user)[ =]["']?[^\s:]{1,256}:(?!\d{1,5}\s|\/\/)(?<password>[^\s"']+)/dg,
  /\b(?:mysql\w{0,8}|mariadb)\b[^\n]{0,256}?\s-p(?<password>\S+)/dg,
  /\bredis-cli\b[^\n]{0,256}?\s-a (?<password>\S+)/dg,
  /\b(?:sshpass|login)\b[^\n]{0,256}?\s-p (?<password>\S+)/dg,
  // A JSON Web Token, and keys whose length varies or which an earlier cut has shortened.
  /(?<![\w-])(?<key>eyJ[\w-]{8,}\.[\w.-]*|(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|AIza)[\w-]{16,})/dg,
  /(?<![\w-])(?=[\w-]{0,64}\d)(?<cutShort>[\w-]{12,})…/dg,
];

/** A variable's name, or what is masked already: masking it again would take the punctuation after it. */
const NO_SECRET = /^(\$|•••\p{P}*$)/u;

/**
 * The rules are run directly, since secretlint's own runner keeps a profile of every call for good.
 * They are synchronous, and need only this much of a context and a source.
 */
function byVendor(content: string): Span[] {
  const found: Span[] = [];
  const context = {
    createTranslator: () => () => "",
    report: ({ range }: { range: Span }) => found.push(range),
  };
  const source = { content, filePath: "text.txt", ext: ".txt" };
  for (const scanner of SCANNERS) {
    const rule = scanner.create(context as unknown as Parameters<typeof scanner.create>[0], {
      enableIDScanRule: true,
    });
    rule.file?.(source as Parameters<NonNullable<Rule["file"]>>[0]);
  }
  return found;
}

function byPlace(text: string): Span[] {
  return BY_PLACE.flatMap((pattern) => [...text.matchAll(pattern)])
    .flatMap(({ indices }) => Object.values(indices?.groups ?? {}))
    .filter((span): span is [number, number] => span !== undefined && !NO_SECRET.test(text.slice(...span)));
}

/** Replaces whatever looks like a credential. Mask first and shorten after: half a key has no known shape. */
export function maskSecrets(text: string): string {
  let masked = "";
  let at = 0;
  for (const [start, end] of [...byVendor(text), ...byPlace(text)].sort((a, b) => a[0] - b[0])) {
    if (start > at || !masked) masked += text.slice(at, start) + MASK;
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}
