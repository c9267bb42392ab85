// Amounts are whole numbers of the currency's smallest unit. They become decimals only as text.

import { locale, tc } from "./language.js";

// Intl's own short forms are too long for a chip in most languages, and German has none for thousands.
const CHIP_MARKS = {
  ".": (0.5).toLocaleString(locale, { numberingSystem: "latn" })[1],
  K: tc("thousand, on a chip", "K"),
  M: tc("million, on a chip", "M"),
  B: tc("billion, on a chip", "B"),
};

export function moneyFor({ currency, currency_digits: digits }) {
  const format = (options, language = locale) => {
    const formatter = new Intl.NumberFormat(language, options);
    // Given a string, Intl is exact. Dividing first would lose the last unit of a large amount.
    return (amount) => formatter.format(`${amount}e-${digits}`);
  };
  const full = {
    ...(currency !== "XXX" && { style: "currency", currency }),
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  };
  const brief = format({ ...full, trailingZeroDisplay: "stripIfInteger" });
  const compact = format({ notation: "compact", maximumSignificantDigits: 4 }, "en");
  return {
    exact: format(full),
    signed: format({ ...full, signDisplay: "exceptZero" }),
    brief,
    range: (least, most) => `${brief(least)} – ${brief(most)}`,
    onChip: (amount) => compact(amount).replace(/[.KMB]/g, (mark) => CHIP_MARKS[mark]),
  };
}

export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
