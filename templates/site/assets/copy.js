// Copy buttons. Each copies the code of its own figure.
"use strict";

async function copy(figure) {
  try {
    await navigator.clipboard.writeText(figure.querySelector("code").textContent);
    return "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(figure);
    return "Selected: now copy it";
  }
}

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = await copy(button.closest("figure"));
    setTimeout(() => (button.textContent = "Copy"), 3000);
  });
}
