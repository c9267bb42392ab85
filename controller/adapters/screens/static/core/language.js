// The language of the terminal and the display. Staff screens are in English.
//
// A script asks for a text by its English, written out in the call, where `make texts` finds it.
// The language is settled before any other script runs, and a change reloads the page.

import { deviceStorage, tabStorage } from "./storage.js";

// The controller fills this in, as catalogues.py describes.
const CATALOGUES = { en: {} };

const NORWEGIAN = /^(no|nn)\b/i; // both read Bokmål, unless they have a catalogue of their own
const CHOICE = "language";
const TOKENS_LOCALE = `locale ${location.pathname}`;

const isForPlayers = /\/(terminal|display)$/.test(location.pathname);
const isTerminal = location.pathname.endsWith("/terminal");

export const languages = Object.keys(CATALOGUES);

/** The catalogue for a tag such as "de-AT", and the locale that numbers and times then follow. */
function match(tag) {
  let wanted;
  try {
    wanted = new Intl.Locale(tag.replaceAll("_", "-"));
  } catch {
    return null;
  }
  const full = wanted.maximize();
  const rank = (name) => ({ [full.region]: 0, undefined: 1 })[new Intl.Locale(name).region] ?? 2;
  const [language] = languages
    .filter((name) => {
      const own = new Intl.Locale(name).maximize();
      return own.language === full.language && own.script === full.script;
    })
    .sort((one, other) => rank(one) - rank(other));
  if (language) return { language, locale: wanted.baseName };
  return NORWEGIAN.test(tag) ? match(tag.replace(NORWEGIAN, "nb")) : null;
}

const choice = () => (isTerminal ? JSON.parse(deviceStorage.getItem(CHOICE)) : null);

/** The player's choice comes first, then the address, the token and the browser. */
function negotiate() {
  const tags = [new URLSearchParams(location.search).get("lang"), tabStorage.getItem(TOKENS_LOCALE)];
  const matches = [...tags, ...navigator.languages, "en"].map(match).filter(Boolean);
  const chosen = choice()?.language;
  if (!languages.includes(chosen)) return matches[0];
  return matches.find(({ language }) => language === chosen) ?? { language: chosen, locale: chosen };
}

/** A player's token may end in a dot and its locale. The tab keeps that after the token has ended. */
const noteLocaleOf = (token) => isTerminal && tabStorage.setItem(TOKENS_LOCALE, token.split(".")[1] ?? "");

if (location.hash.startsWith("#token=")) noteLocaleOf(location.hash);
export const { language, locale } = isForPlayers ? negotiate() : { language: "en", locale: "en" };
const texts = new Map(Object.entries(isForPlayers ? CATALOGUES[language] : {}));
document.documentElement.lang = locale;

/** A page begins in the wrong language if the token was typed, or the last choice was another player's. */
export function beganInWrongLanguage(token, me) {
  if (!isTerminal) return false;
  noteLocaleOf(token);
  if (choice()?.by !== me.id_prefix) deviceStorage.removeItem(CHOICE);
  return negotiate().locale !== locale;
}

export function chooseLanguage(language, me) {
  deviceStorage.setItem(CHOICE, JSON.stringify({ language, by: me.id_prefix }));
  location.reload();
}

const fillIn = (text, values) => text.replace(/\{(\w+)\}/g, (placeholder, name) => values[name]);

/** For English that comes from elsewhere, and may be one of the catalogue's texts. */
export const lookUp = (english) => texts.get(english) ?? english;

/** As in: t("Round {round}", { round }) */
export const t = (english, values) => fillIn(lookUp(english), values);

/** For English that is ambiguous without a `context`. gettext joins the two in this way. */
export const tc = (context, english, values) =>
  fillIn(texts.get(`${context}\x04${english}`) ?? english, values);

const pluralRules = new Intl.PluralRules(locale);
const numbers = new Intl.NumberFormat(locale);

/** As in: tn("{count} chip", "{count} chips", count) */
export function tn(one, other, count, values) {
  const forms = texts.get(one) ?? [[count, count === 1 ? one : other]];
  const kind = pluralRules.select(count);
  const [, text] = forms.find(([example]) => pluralRules.select(example) === kind) ?? forms.at(-1);
  return fillIn(text, { ...values, count: numbers.format(count) });
}

/** Whole sentences, one after another. Those that are false are left out. */
export const sentences = (...each) => each.filter(Boolean).join(" ");
