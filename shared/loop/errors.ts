import type { ErrorTable } from "../platform/definitions.ts";

export const LOOP_ERRORS = {
  unknown_loop: { status: 404, message: "There is no loop here. Set one up with `pocketdeck loop init`." },
  unknown_run: { status: 404, message: "There is no such run. `pocketdeck loop log` lists them." },
  unknown_document: { status: 404, message: "There is no such document in this loop." },
  loop_needs_git: { status: 400, message: "A loop needs a git repository. Run `git init` there first." },
  bad_baton: { status: 422, message: "_bus/state.json has a mistake. Fix it and the loop carries on." },
  bad_loop_file: { status: 422, message: "A file in _bus has a mistake. Fix it and try again." },
  unknown_ticket: { status: 404, message: "There is no such ticket in this loop." },
  loop_config_moved: {
    status: 409,
    message: "The config has changed on your Mac since you began. Copy your edits, and start from the file.",
  },
  wrong_moment: { status: 409, message: "The loop cannot do that now. See `pocketdeck loop status`." },
  not_a_person: {
    status: 403,
    message:
      "Only a person may do this while a loop's role runs. Use `pocketdeck` in your own terminal, without `nice` or `&`.",
  },
  too_many_loops: { status: 409, message: "There are too many loops. Delete the _bus folder of an old one." },
} as const satisfies ErrorTable;
