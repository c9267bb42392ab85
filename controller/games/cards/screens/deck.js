// Cards, written as rank then suit, and their names.

import { t, tn } from "../core/language.js";

export const RANKS = [..."23456789TJQKA"];
export const SUITS = {
  S: (rank) => t("{rank} of spades", { rank }),
  H: (rank) => t("{rank} of hearts", { rank }),
  D: (rank) => t("{rank} of diamonds", { rank }),
  C: (rank) => t("{rank} of clubs", { rank }),
};

const RANK_NAMES = { T: "10", J: t("jack"), Q: t("queen"), K: t("king"), A: t("ace") };

export const cardName = ([rank, suit]) => SUITS[suit](RANK_NAMES[rank] ?? rank);

export const decksInWords = (decks) => tn("{count} deck", "{count} decks", decks);

export const handName = ({ cards }) => cards.map(cardName).join(", ");
