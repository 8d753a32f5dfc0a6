// A box in a popover is gone before Streamlit takes its text, unless it loses the focus first.
function keepTyping(event) {
  const box = event.target;
  if (event.key === "Escape" && box.matches("[data-testid=stPopoverBody] :is(textarea, input):not([role=combobox])")) {
    box.blur();
  }
}

export default function () {
  window.addEventListener("keydown", keepTyping, true);
  return () => window.removeEventListener("keydown", keepTyping, true);
}
