export const range = (length) => Array.from({ length }, (_, index) => index);

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const randomBelow = (limit) => Math.floor(Math.random() * limit);

/** Gives the first of 1, 2, 5, 10, 20, 50 and so on that is no smaller than `least`. */
export function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}
