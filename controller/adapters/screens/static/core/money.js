// Amounts are whole numbers of the currency's smallest unit. They become decimals only as text.

import { locale } from "./language.js";

export function moneyFor({ currency, currency_digits: digits }) {
  const format = (options) => {
    const formatter = new Intl.NumberFormat(locale, options);
    // Given a string, Intl is exact. Dividing first would lose the last unit of a large amount.
    return (amount) => formatter.format(`${amount}e-${digits}`);
  };
  const full = {
    ...(currency !== "XXX" && { style: "currency", currency }),
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  };
  const brief = format({ ...full, trailingZeroDisplay: "stripIfInteger" });
  return {
    exact: format(full),
    signed: format({ ...full, signDisplay: "exceptZero" }),
    brief,
    range: (least, most) => `${brief(least)} – ${brief(most)}`,
    onChip: format({ notation: "compact", maximumSignificantDigits: 4 }),
  };
}

export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
