// Keys go to the game. A control keeps them only while the person is moving through the controls by Tab.

let isTabbing = false;
addEventListener("keydown", (event) => (isTabbing ||= event.key === "Tab"), true);
addEventListener("pointerdown", () => (isTabbing = false), true);

/** Takes the focus from a control that has done its job. @param {Element} control */
export function release(control) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  if (!isTabbing && control.contains(focused) && !focused.closest("dialog")) focused.blur();
}

/** @type {(kind: string, controls: string) => void} */
function releaseAfter(kind, controls) {
  const onEvent = (/** @type {Event} */ event) => {
    const control = /** @type {Element} */ (event.target).closest?.(controls);
    // A click that a key made has no count, and comes from a button that the page gave the focus.
    if (control && !(event instanceof MouseEvent && !event.detail)) release(control);
  };
  addEventListener(kind, onEvent, true);
}
releaseAfter("click", "button, summary");
releaseAfter("change", "select, [type=checkbox], [type=radio], [type=range]");
releaseAfter("pointerup", "[type=range]");
