// Numbers, sizes and times as people read them.

const ROUGH = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 2 });
const BYTE_UNITS = ["bytes", "kB", "MB", "GB", "TB", "PB"];
const TIME_UNITS = [
  ["years", 365 * 86400],
  ["days", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
  ["ms", 0.001],
];

/** Writes a whole number with commas. It is exact at any size, if it is given the digits as text. */
export const whole = (number) => BigInt(number).toLocaleString("en");

export const counted = (number, noun) => `${whole(number)} ${noun}${BigInt(number) === 1n ? "" : "s"}`;

export const roughly = (number) => (number < 1e15 ? ROUGH.format(number) : number.toExponential(1));

export const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });

/** Writes the number that has this logarithm, to so many digits, as in 2.39 × 10¹¹⁷. A small one is written in full. */
export function powerOfTen(logarithm, digits) {
  if (logarithm < 6) return (10 ** logarithm).toLocaleString("en", { maximumSignificantDigits: digits });
  const [mantissa, carry] = (10 ** (logarithm % 1)).toExponential(digits - 1).split("e");
  const exponent = [...String(Math.floor(logarithm) + Number(carry))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
  return mantissa === "1" ? `10${exponent}` : `${mantissa} × 10${exponent}`;
}

export function bytes(size) {
  if (size < 1000) return counted(Math.round(size), "byte");
  const power = Math.min(Math.floor(Math.log10(size) / 3), BYTE_UNITS.length - 1);
  return `${short(size / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

export function duration(seconds) {
  const [name, length] = TIME_UNITS.find(([, length]) => seconds >= length) ?? [];
  return name ? `${short(seconds / length)} ${name}`.replace(/^(1 (day|year))s/, "$1") : "under 1 ms";
}

export function moment(timestamp) {
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { timeStyle: "short", dateStyle: isToday ? undefined : "medium" });
}

function short(number) {
  return number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 1 : 0 });
}

/** Makes a label of a name from the API: "local_search" gives "Local search". */
export function inWords(name) {
  if (name === "monte_carlo") return "Monte Carlo";
  const isAbbreviation = /^[a-z]{2}\d$/.test(name);
  return isAbbreviation ? name.toUpperCase() : name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

const LIST = new Intl.ListFormat("en-GB");

export const listed = (texts) => LIST.format(texts);
