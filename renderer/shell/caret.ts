/** As long as GTK lets a caret blink. */
const BLINK_MILLISECONDS = 10_000;

/** Holds the caret still once typing has paused. Drawing its blink is nearly all the work of an idle window. */
export function startCaretRest(): void {
  let timer: number | undefined;
  let resting: HTMLElement | undefined;

  function rest(): void {
    resting = document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
    resting?.style.setProperty('caret-animation', 'manual');
  }

  function wake(): void {
    resting?.style.removeProperty('caret-animation');
    resting = undefined;
    clearTimeout(timer);
    timer = window.setTimeout(rest, BLINK_MILLISECONDS);
  }

  for (const name of ['focusin', 'keydown', 'pointerdown']) addEventListener(name, wake, true);
}
