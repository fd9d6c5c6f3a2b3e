// A learner's work and solved faults, kept in this browser for this site. Storage may be full or forbidden.
"use strict";

const SITE = new URL("..", document.currentScript.src);

function recalled(what, fault) {
  try {
    return localStorage.getItem(`${SITE.pathname} ${what} ${fault}`);
  } catch {
    return null;
  }
}

// Returns whether it was kept.
function keep(what, fault, value) {
  try {
    localStorage.setItem(`${SITE.pathname} ${what} ${fault}`, value);
    return true;
  } catch {
    return false;
  }
}

function markSolved() {
  for (const badge of document.querySelectorAll("[data-solved]")) badge.hidden = !recalled("solved", badge.dataset.solved);
}

markSolved();
addEventListener("pageshow", markSolved);
