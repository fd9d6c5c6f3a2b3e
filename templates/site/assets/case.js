// A case's page: the Copy button, and links into the part that is folded away.
"use strict";

// The listing shows a control character by its escape.
function brokenProgram() {
  const listing = document.querySelector("#broken .source code").cloneNode(true);
  for (const sign of listing.querySelectorAll("[data-code]")) sign.replaceWith(String.fromCodePoint(sign.dataset.code));
  return listing.textContent;
}

async function copy() {
  try {
    await navigator.clipboard.writeText(brokenProgram());
    return "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(document.querySelector("#broken .source code"));
    return "Selected: now copy it";
  }
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  const fold = target?.closest("details:not([open])");
  if (!fold) return;
  fold.open = true;
  target.scrollIntoView();
}

const copyButton = document.getElementById("copy");
copyButton.hidden = false;
copyButton.addEventListener("click", async () => {
  copyButton.textContent = await copy();
  setTimeout(() => (copyButton.textContent = "Copy"), 3000);
});
addEventListener("hashchange", reveal);
reveal();
