// A stand-in for what `osascript -l JavaScript` gives a script: the Reminders object model, with
// lazy specifiers, one counted Apple event for each use of one, and macOS's own error numbers.
import { runInNewContext } from "node:vm";

const ERRORS = {
  "-1700": "Can't convert types.",
  "-1712": "AppleEvent timed out.",
  "-1728": "Can't get object.",
  "-1743": "Not authorized to send Apple events to Reminders.",
};
const WRITABLE = { name: "string", body: "string", flagged: "boolean", completed: "boolean" };

/** `fault` is `{code, after, applied}`: the event after that many fails, having taken effect or not. */
export const emptyWorld = () => ({ lists: [], runs: 0, events: 0, writes: 0, nextId: 1, fault: null });

function raise(code) {
  throw Object.assign(new Error(`${ERRORS[code]} (${code})`), { errorNumber: code });
}

export function addReminder(world, list, fields) {
  const blank = { name: "", body: null, flagged: false, completed: false, modifiedAt: Date.now() };
  list.reminders.push({ id: `x-apple-reminder://${world.nextId++}`, ...blank, ...fields });
}

function application(world, beforeEvent) {
  let sent = 0;
  function event(work) {
    world.events++;
    beforeEvent?.(sent);
    sent++;
    const { fault } = world;
    if (!fault || sent <= (fault.after ?? 0)) return work();
    if (fault.applied) work();
    raise(fault.code);
  }
  const write = (work) =>
    event(() => {
      work();
      world.writes++;
    });
  const read = (reminder, key) =>
    key === "modificationDate" ? new Date(reminder.modifiedAt) : reminder[key];
  const getters = (get) =>
    Object.fromEntries(
      ["id", "modificationDate", ...Object.keys(WRITABLE)].map((key) => [key, () => event(() => get(key))]),
    );
  const checked = (fields) =>
    Object.entries(fields).every(([key, value]) => typeof value === WRITABLE[key]) ? fields : raise(-1700);
  const removers = new WeakMap();

  function reminderIn(list, id) {
    const resolve = () => list().reminders.find((one) => one.id === id) ?? raise(-1728);
    const specifier = new Proxy(
      getters((key) => read(resolve(), key)),
      {
        set(_, key, value) {
          write(() => Object.assign(resolve(), checked({ [key]: value }), { modifiedAt: Date.now() }));
          return true;
        },
      },
    );
    removers.set(specifier, () => list().reminders.splice(list().reminders.indexOf(resolve()), 1));
    return specifier;
  }

  function listNamed(name) {
    const find = () => world.lists.find((one) => one.name.toLowerCase() === name.toLowerCase());
    const list = () => find() ?? raise(-1728);
    return {
      exists: () => event(() => Boolean(find())),
      reminders: {
        ...getters((key) => list().reminders.map((reminder) => read(reminder, key))),
        byId: (id) => reminderIn(list, id),
        push: ({ newReminder }) => write(() => addReminder(world, list(), checked(newReminder))),
      },
    };
  }

  return {
    List: (newList) => ({ newList }),
    Reminder: (newReminder) => ({ newReminder }),
    delete: (specifier) => write(removers.get(specifier)),
    lists: {
      byName: listNamed,
      push: ({ newList }) => write(() => world.lists.push({ ...newList, reminders: [] })),
    },
  };
}

/** Does what `osascript ...args` would, and gives what it would print. */
export function runOsascript(world, args, beforeEvent) {
  const [languageFlag, language, scriptFlag, script, ...argv] = args;
  if (`${languageFlag} ${language} ${scriptFlag}` !== "-l JavaScript -e") throw new Error("usage: osascript");
  world.runs++;
  const Application = (name) => (name === "Reminders" ? application(world, beforeEvent) : raise(-1728));
  return `${runInNewContext(`${script}\n;run`, { Application })(argv)}\n`;
}
