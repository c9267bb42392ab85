// The facts about the wheel and the layout that drawing them takes. What is paid always comes from the controller.

/** Clockwise. */
export const POCKETS = {
  single_zero:
    "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26".split(
      " ",
    ),
  double_zero:
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2".split(
      " ",
    ),
};
const RED = new Set("1 3 5 7 9 12 14 16 18 19 21 23 25 27 30 32 34 36".split(" "));

export const NUMBERS = Array.from({ length: 36 }, (_, index) => String(index + 1));
export const zerosOf = (wheel) => (wheel === "double_zero" ? ["0", "00"] : ["0"]);
export const isZero = (pocket) => Number(pocket) === 0;
export const colourOf = (pocket) => (isZero(pocket) ? "green" : RED.has(pocket) ? "red" : "black");

const OUTSIDE = {
  red: (n) => RED.has(String(n)),
  black: (n) => !RED.has(String(n)),
  odd: (n) => n % 2 === 1,
  even: (n) => n % 2 === 0,
  low: (n) => n <= 18,
  high: (n) => n > 18,
  dozen: (n, which) => Math.ceil(n / 12) === which,
  column: (n, which) => n % 3 === which % 3,
};

export const isInside = (position) => /^\d/.test(position);

/** The pockets on which a position of the roulette layout wins. */
export function pocketsOf(position) {
  if (isInside(position)) return position.split("/");
  const [kind, which] = position.split("-");
  return NUMBERS.filter((pocket) => OUTSIDE[kind](Number(pocket), Number(which)));
}

export const limitsOf = (position, limits) =>
  isInside(position) ? [limits.inside_min, limits.inside_max] : [limits.outside_min, limits.outside_max];
