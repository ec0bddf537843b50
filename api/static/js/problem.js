// A failure, with a message that can be shown as it is.

let kindTitles = {};

/** The API words its messages for programmers. Each pair rewrites what would mean nothing on this page. */
const REWORDINGS = [
  [/,? (or raise|as) BEZZEL_\w+( can go no higher)?/g, ""],
  [/Raise BEZZEL_\w+, then resume the job/g, "Resume it once whoever runs the service has raised the limit"],
  [/BEZZEL_\w+/g, "the service's limit"],
  [/(?<=\. )[^.]*\/v1\/.*?\.( |$)/g, ""],
  [/^(There is no such (?:job|batch)\.).*/g, "$1 It may have been deleted."],
  [/^n is/g, "The size is"],
  [/\bn is(?= \d)/g, "the size is"],
  [/\bn=(?=\d)/g, "size "],
  [/a longer `timeout_seconds`/g, "more time"],
  [/ Try again shortly\./g, ""], // the page does
  [/(`|"|)\b([a-z]+\.[a-z]+)\b\1/g, (text, _, name) => (name in kindTitles ? `“${kindTitles[name]}”` : text)],
  [/"missing"/g, "missing"],
  [/[`"](\w+)[`"]/g, (_, name) => `“${name.replaceAll("_", " ")}”`],
  [/`/g, ""],
];

/** Takes the title of each kind by its name, for messages that name a kind. */
export function learnKindTitles(titles) {
  kindTitles = titles;
}

export function inPageWords(detail) {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), detail).trim();
}

/** A refusal of the API, or the like. `field` names the request's field at fault, if one is. */
export class Problem extends Error {
  constructor({ code, detail, errors: [fault] = [] }) {
    super(inPageWords(fault?.detail ?? detail));
    this.code = code;
    this.field = fault?.pointer.replace(/^\/jobs\/\d+/, "").split("/")[1];
  }
}
