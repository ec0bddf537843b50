// Turns what is typed in the form into job requests.

import { range } from "../numbers.js";
import { Problem } from "../problem.js";

const LONGEST_RANGE = 64; // each job of it costs a request for its estimate

const NUMBER = String.raw`(\d{1,15})`;
const SIDES = new RegExp(String.raw`^${NUMBER}(?:\s*(?:\.{2,3}|[-–…]|to)\s*${NUMBER})?$`);
const RECTANGLE = new RegExp(String.raw`^${NUMBER}\s*(?:[x×*]|by)\s*${NUMBER}$`, "i");
const SQUARE = new RegExp(String.raw`([a-z]+\d+)|${NUMBER}\s*,\s*${NUMBER}`, "gi");
const BETWEEN_SQUARES = /[\s,;()[\]"']/g;

const READERS = {
  squares: readSquares,
  pairs: readPairs,
  list: readList,
  integer: readInteger,
  number: readDecimal,
};
const SIZE_READERS = {
  size: (text, name) => readSides(text, name, "8").map((side) => ({ [name]: side })),
  shape: readShapes,
};

/** Gives one request, or one for each size in a range. Each of `fields` has the `value` of its control. */
export function readRequests(fields) {
  const shared = {};
  let sizes = [{}];
  for (const { name, type, value } of fields) {
    if (type === "boolean") shared[name] = value;
    else if (type in SIZE_READERS) sizes = SIZE_READERS[type](value, name);
    else if (value.trim()) shared[name] = READERS[type]?.(value, name) ?? value;
  }
  return sizes.map((size) => ({ ...shared, ...size }));
}

function readShapes(text) {
  const [, rows, cols] = plainDigits(text).match(RECTANGLE) ?? [];
  if (rows) return [{ rows: Number(rows), cols: Number(cols) }];
  return readSides(text, "size", "8, rows and columns like 100x250").map((size) => ({ size }));
}

function readSides(text, name, examples) {
  const [, first, last = first] = plainDigits(text).match(SIDES) ?? [];
  const count = last - first + 1;
  if (!first) refuse(name, `Write the size as a number like ${examples}, or a range like 4..12.`);
  if (count < 1) refuse(name, `A range goes upwards, like ${last}..${first}.`);
  if (count > LONGEST_RANGE)
    refuse(name, `A range holds at most ${LONGEST_RANGE} sizes. For more, use “bezzel batch”.`);
  return range(count).map((step) => Number(first) + step);
}

function readSquares(text, name, examples = "b4 d5, or as row,column like 4,1 3,3") {
  const stray = text.replace(SQUARE, "").replace(BETWEEN_SQUARES, "");
  if (stray) refuse(name, `Write the ${name} squares like ${examples}.`);
  return [...text.matchAll(SQUARE)].map(([, named, row, col]) => named ?? [Number(row), Number(col)]);
}

function readPairs(text, name) {
  const examples = "0,1 4,4: row, comma, column";
  if (/[a-z]/i.test(text)) refuse(name, `Write the ${name} squares like ${examples}.`);
  return readSquares(text, name, examples);
}

function readList(text, name) {
  return text.split(BETWEEN_SQUARES).flatMap((item) => (item ? readDecimal(item, name) : []));
}

function readInteger(text, name) {
  const digits = plainDigits(text);
  if (!/^-?\d{1,15}$/.test(digits)) refuse(name, "Write a whole number of at most 15 digits.");
  return Number(digits);
}

function readDecimal(text, name) {
  const number = Number(plainDigits(text));
  if (!Number.isFinite(number)) refuse(name, "Write a number, like 2.5.");
  return number;
}

/** Takes the separators out of a number, as people write a million as 1,000,000 or 1 000 000. */
function plainDigits(text) {
  return text.trim().replace(/(?<=\d)[,_\s](?=\d{3}(?!\d))/g, "");
}

function refuse(name, detail) {
  throw new Problem({ code: "invalid_request", detail, errors: [{ pointer: `/${name}` }] });
}
