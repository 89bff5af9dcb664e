// Makes a double click on a button one click. The second would act again, or on whatever the first has put in its place:
// the next pass's Remove, or the editor under a menu. Within `data-repeats`, a button takes every click, as a stepper must.

export function ignoreDoubleClicks(): void {
  /** The button that the first click was on. */
  let first: Element | null = null;
  const listener = (event: MouseEvent): void => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail <= 1) first = button;
    else if ((first ?? button) && !(first?.closest("[data-repeats]") && button?.closest("[data-repeats]"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const kind of ["mousedown", "mouseup", "click"] as const) addEventListener(kind, listener, { capture: true });
}
