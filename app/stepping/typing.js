// The boxes of My forecast are a form, whose values stay in the browser until one of its buttons is pressed. So when
// the user turns to anything else, an unseen button is pressed for them, and the server keeps what they typed.

const BOXES = ".st-key-my-forecast input";
const PART_OF_THE_FORM = ".st-key-my-forecast [data-testid=stForm], [role=listbox]";

const toldValues = new WeakMap(); // For each box that has had the focus, what the server knows it to hold.
toldValues.set(document.activeElement ?? document, null); // Typing may have begun before this script came.
const untoldBoxes = () =>
  [...document.querySelectorAll(BOXES)].filter((box) => toldValues.has(box) && toldValues.get(box) !== box.value);

function keepTyping() {
  const boxes = untoldBoxes();
  for (const box of boxes) toldValues.set(box, box.value);
  if (boxes.length) document.querySelector(".st-key-keep-typing button")?.click();
}

function onTurning({ target }) {
  if (target.matches?.(BOXES) && !toldValues.has(target)) toldValues.set(target, target.value);
  if (!target.closest?.(PART_OF_THE_FORM)) keepTyping();
}

// The server forgets it with the visit, so the browser asks before it reloads or closes the page.
function onLeaving(event) {
  if (untoldBoxes().length || document.querySelector(".st-key-unapplied p")) event.preventDefault();
}

for (const type of ["pointerdown", "focusin"]) addEventListener(type, onTurning, true);
// On the way to the browser's Back, which is heard of only when it is too late.
document.documentElement.addEventListener("pointerleave", keepTyping);
addEventListener("keydown", ({ key }) => ["Alt", "Meta"].includes(key) && keepTyping(), true);
addEventListener("beforeunload", onLeaving);
