// Makes a drawing's shapes work as buttons: one tab stop for all of them, and arrow keys between them.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SIDEWAYS_COST = 3; // straight ahead wins over near but askew

/**
 * Each spot names itself in `data-on`. `onPoint` is told the one under the pointer or the focus, or null.
 * A chip overhangs its spot, so a pointer on one means the bet in that chip's `data-bet`, whatever lies beneath.
 */
export function operate(spots, { onTap, onPoint }) {
  for (const spot of spots) {
    const name = spot.dataset.on;
    spot.classList.add("spot");
    spot.setAttribute("role", "button");
    spot.tabIndex = spot === spots[0] ? 0 : -1;
    const meant = (event) => chipUnder(event, spot.ownerSVGElement)?.dataset.bet ?? name;
    spot.addEventListener("click", (event) => onTap(meant(event)));
    for (const type of ["pointerenter", "pointermove"])
      spot.addEventListener(type, (event) => onPoint(meant(event)));
    spot.addEventListener("pointerleave", () => onPoint(null));
    spot.addEventListener("blur", () => onPoint(null));
    spot.addEventListener("focus", () => {
      for (const each of spots) each.tabIndex = each === spot ? 0 : -1;
      if (spot.matches(":focus-visible")) onPoint(name);
    });
    spot.addEventListener("keydown", (event) => {
      if (event.key in ARROWS) nearest(spots, spot, ARROWS[event.key])?.focus();
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (!event.repeat) onTap(name);
      event.preventDefault();
    });
  }
}

const chipUnder = ({ clientX, clientY }, drawing) =>
  [...drawing.querySelectorAll("[data-bet]:not(.missed)")].findLast((chip) => {
    const { x, y, width } = chip.querySelector(".clay").getBoundingClientRect();
    const radius = width / 2;
    return Math.hypot(clientX - x - radius, clientY - y - radius) <= radius;
  });

function nearest(spots, from, [towardsX, towardsY]) {
  const centre = (spot) => {
    const { x, y, width, height } = spot.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [fromX, fromY] = centre(from);
  const costs = spots.map(centre).map(([x, y]) => {
    const ahead = (x - fromX) * towardsX + (y - fromY) * towardsY;
    const aside = Math.abs((x - fromX) * towardsY + (y - fromY) * towardsX);
    return ahead > 1 ? ahead + SIDEWAYS_COST * aside : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? spots[costs.indexOf(least)] : null;
}
