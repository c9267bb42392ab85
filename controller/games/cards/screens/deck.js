// Cards, written as rank then suit, and their names.

export const RANKS = [..."23456789TJQKA"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

export const cardName = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;

export const handName = ({ cards }) => cards.map(cardName).join(", ");
