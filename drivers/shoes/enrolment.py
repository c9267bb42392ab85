"""Building a card map from a scan of each card in turn, with the work so far always on disk."""

from pathlib import Path

from drivers.safe_files import replace_file
from drivers.shoes.card_file import MAX_FILE_BYTES, code_problem, confusable, format_card_map, parse_rows
from drivers.shoes.cards import DECK, NO_READ, CardMap, card_name
from drivers.user_files import read_text


class EveryCode(CardMap):
    """Makes a decoder report each whole scan's code in place of a card."""

    def __init__(self) -> None:
        super().__init__("every code", {})

    def card_for(self, code: str) -> str | None:
        return None if code == NO_READ else code


class Enrolment:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.draft = path.with_name(path.name + ".partial")
        self._cards: dict[str, str] = {}
        if self.draft.exists():
            rows = parse_rows(read_text(self.draft, MAX_FILE_BYTES), str(self.draft))
            self._cards = {row.code: row.card for row in rows}
        self._save()  # finds a folder that cannot be written before any scanning is done

    @property
    def missing(self) -> list[str]:
        return [card for card in DECK if card not in self._cards.values()]

    def add(self, code: str) -> str:
        """Gives the code to the first missing card if it can, and says what was done."""
        if problem := code_problem(code):
            return f"Not taken: {problem}."
        for known, card in self._cards.items():
            if known == code:
                return f"Not taken: {code} is already the {card_name(card)}. If that is wrong, undo it."
            if confusable(code, known):
                return f"Not taken: half a scan could mix up {code} and {known}, the {card_name(card)}."
        self._cards[code] = self.missing[0]
        self._save()
        return f"{code} is the {card_name(self._cards[code])}."

    def undo(self) -> str:
        if not self._cards:
            return "There is nothing to undo."
        code, card = self._cards.popitem()
        self._save()
        return f"Undone: {code} is no longer the {card_name(card)}."

    def finish(self) -> None:
        if self.path.exists():
            raise FileExistsError(0, f"has appeared meanwhile; the new map is in {self.draft}", self.path)
        self.draft.chmod(0o644)  # the service must read it, whoever made it
        self.draft.rename(self.path)

    def _save(self) -> None:
        replace_file(self.draft, format_card_map(self._cards).encode("ascii"))
