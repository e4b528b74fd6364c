// Other names that programs take for one verb or option.

const groupsOf = (text: string): string[][] => text.split(",").map((group) => group.trim().split(" "));

const tableOf = (table: Record<string, string>): Map<string, string[][]> =>
  new Map(Object.entries(table).map(([key, text]) => [key, groupsOf(text)]));

/** For a command that is listed here, an option in no group has no other name. */
const OPTIONS = tableOf({
  rm: "-r -R --recursive, -f --force",
  cp: "-r -R --recursive, -f --force",
  chmod: "-R --recursive",
  chown: "-R --recursive",
  curl: "-X --request, -d --data, -k --insecure, -T --upload-file, -F --form, -o --output",
  "git push": "-f --force, -d --delete, -u --set-upstream, --all --branches",
  "git commit": "-n --no-verify, -a --all, -m --message",
  "git add": "-A --all, -f --force",
  "git clean": "-f --force, -x -X",
  "git branch": "-d --delete, -f --force, -m --move",
  "git checkout": "-f --force",
  "git reset": "--hard",
  "git tag": "-d --delete, -f --force",
  "npm install": "-g --global, -f --force, -D --save-dev",
});

const VERBS = tableOf({
  npm: "install i in add isntall, uninstall remove rm r un unlink, run run-script, test t tst, update up upgrade, exec x, publish pub",
  git: "add stage",
  brew: "uninstall remove rm",
});

/** The first name of the option's group, with a long option's abbreviation spelt out. */
export function usualOption(command: string, name: string): string[] {
  if (command === "git branch" && name === "-D") return ["-d", "-f"];
  const isIt = (one: string): boolean => one === name || (/^--../.test(name) && one.startsWith(name));
  return [OPTIONS.get(command)?.find((group) => group.some(isIt))?.[0] ?? name];
}

/** Every name of an option, if the command's are known. */
export function optionNames(command: string, name: string): string[] | undefined {
  const groups = OPTIONS.get(command);
  return groups && (groups.find((group) => group.includes(name)) ?? [name]);
}

export function usualVerb(program: string, verb: string): string {
  return VERBS.get(program)?.find((group) => group.includes(verb))?.[0] ?? verb;
}
