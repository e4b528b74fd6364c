// JavaScript for Automation, run by `osascript`. This text never varies: the request is its one
// argument, as JSON. Each call on a specifier, and each assignment to one, is a slow Apple event.

/** Whole columns at once, so that the number of events does not grow with the list. */
function read(list) {
  if (!list.exists()) return [];
  const ids = list.reminders.id();
  if (!ids.length) return [];
  const titles = list.reminders.name();
  const notes = list.reminders.body();
  const flagged = list.reminders.flagged();
  const completed = list.reminders.completed();
  const dates = list.reminders.modificationDate();
  if (list.reminders.id().join() !== ids.join()) throw new Error("The list changed while it was read.");
  return ids
    .map((id, at) => ({
      id,
      title: titles[at] || "",
      note: notes[at] || "",
      flagged: Boolean(flagged[at]),
      completed: Boolean(completed[at]),
      changedAt: dates[at] ? dates[at].getTime() : Date.now(),
    }))
    .filter(({ note }) => note.includes("#"));
}

function apply(app, list, { from, to }) {
  if (!from) {
    const { title, note, flagged, completed } = to;
    list.reminders.push(app.Reminder({ name: title, body: note, flagged, completed }));
    return;
  }
  const { id } = from;
  if (list.reminders.byId(id).body() !== from.note)
    throw new Error("A reminder changed while it was written.");
  if (!to) {
    app.delete(list.reminders.byId(id));
    return;
  }
  if (to.title !== from.title) list.reminders.byId(id).name = to.title;
  if (to.note !== from.note) list.reminders.byId(id).body = to.note;
  if (to.flagged !== from.flagged) list.reminders.byId(id).flagged = to.flagged;
  if (to.completed !== from.completed) list.reminders.byId(id).completed = to.completed;
}

// biome-ignore lint/correctness/noUnusedVariables: osascript calls it
function run(argv) {
  const request = JSON.parse(argv[0]);
  const app = Application("Reminders");
  const list = app.lists.byName(request.list);
  if (!request.changes) return JSON.stringify(read(list));
  if (!list.exists()) app.lists.push(app.List({ name: request.list, color: request.colour }));
  for (const change of request.changes) apply(app, list, change);
  return "";
}
