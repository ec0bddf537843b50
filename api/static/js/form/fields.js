// The form's fields for a kind of job, made from the schema of its request.

import { checkbox, field, select, withHint } from "../controls.js";
import { html } from "../dom.js";
import { inWords } from "../format.js";
import { inPageWords } from "../problem.js";

/** The form offers these of the fields that every kind takes. */
export const OPTIONS = [
  { name: "label", type: "string", title: "Label" },
  { name: "timeout_seconds", type: "number", title: "Time limit, seconds" },
  { name: "priority", type: "integer", title: "Priority, -10 to 10", default: 0 },
  { name: "base", type: "integer", title: "First row and column", choices: ["0", "1"] },
  { name: "reuse", type: "boolean", title: "Reuse a stored result", default: true },
];
const SHARED = ["kind", "keep_seconds", "metadata", "webhook", ...OPTIONS.map(({ name }) => name)];
/** The `size` control stands for these too. */
const SIDES = ["rows", "cols"];
const SIZE_HINTS = {
  size: "A range like 4..16 makes a batch.",
  shape: "Or 100x250. A range like 2..12 makes a batch.",
};

/** Lists the kind's own fields, each with a `type` that says how it is typed and read. */
export function fieldsOf({ request_schema: schema, example }) {
  const hasShape = ["size", ...SIDES].every((name) => name in schema.properties);
  const hidden = hasShape ? [...SHARED, ...SIDES] : SHARED;
  const own = Object.entries(schema.properties).filter(([name]) => !hidden.includes(name));
  return own.map(([name, property]) => {
    const forms = formsOf(property, schema);
    const type = name === "size" && hasShape ? "shape" : typeOf(name, forms, schema);
    const choices = forms.flatMap((form) => form.enum ?? []);
    const start = type === "squares" ? undefined : example[name]; // an example's queens would suit only its own size
    return { title: inWords(name), ...property, name, type, choices, start };
  });
}

/** Gives the plain schemas that a property allows. */
function formsOf(property, schema) {
  if (property.$ref) return formsOf(schema.$defs[property.$ref.split("/").at(-1)], schema);
  return (property.anyOf ?? property.oneOf)?.flatMap((form) => formsOf(form, schema)) ?? [property];
}

function typeOf(name, forms, schema) {
  const items = forms.flatMap((form) => (form.items ? formsOf(form.items, schema) : []));
  if (items.some((item) => item.maxItems === 2))
    return items.some(({ type }) => type === "string") ? "squares" : "pairs";
  if (items.length) return "list";
  if (forms.some((form) => form.enum)) return "choice";
  return name === "n" ? "size" : forms[0].type;
}

/** Gives what a field's control holds, as text or as a flag: what was `typed`, or else what its kind starts with. */
export function valueOf({ name, type, choices, start, default: usual }, typed) {
  if (type === "boolean") return typed[name] ?? start ?? usual ?? false;
  const text = typed[name] ?? asTyped(start ?? "");
  if (!choices?.length || choices.includes(text)) return text;
  return usual === undefined ? choices[0] : (usual ?? ""); // the text was another kind's choice
}

/** Makes a field's control, with its description beneath. A field with `choices` is a menu. */
export function control(described, value) {
  const { type, description, choices } = described;
  const make = type === "boolean" ? flagControl : choices?.length ? choiceControl : textControl;
  const element = withHint(make(described, value), SIZE_HINTS[type] ?? (description && inPageWords(description)));
  element.classList.toggle("narrow", ["integer", "number"].includes(type));
  return element;
}

const flagControl = ({ name, title }, checked) => checkbox(title, { name, checked });

function choiceControl({ name, title, choices, default: usual }, value) {
  const options = Object.fromEntries(choices.map((choice) => [choice, inWords(String(choice))]));
  return field(title, select(usual === null ? { "": "None", ...options } : options, { name, value }));
}

function textControl({ name, type, title, examples, default: usual }, value) {
  const example = examples && `like ${asTyped(examples[0])}`;
  const input = html("input", {
    name,
    value,
    placeholder: example ?? (typeof usual === "number" ? usual : null),
    inputmode: name !== "priority" && { integer: "numeric", number: "decimal" }[type], // those keypads have no minus
    spellcheck: "false",
    autocapitalize: "off",
  });
  return field(title, input);
}

/** Writes a request's value as someone would type it. */
function asTyped(value) {
  if (!Array.isArray(value)) return String(value);
  return value.every(Number.isInteger) ? value.join(",") : value.map(asTyped).join(" ");
}
