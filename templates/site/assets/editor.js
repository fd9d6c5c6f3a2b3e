// A text area for Python: line numbers, indentation, and edits that the browser can undo.
"use strict";

const INDENT = "    ";

class Editor {
  constructor(area, gutter) {
    Object.assign(this, { area, gutter });
    area.addEventListener("input", () => this.drawGutter());
    area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
    area.addEventListener("keydown", (event) => this.onKey(event));
    // A phone's keyboard doesn't name its keys.
    area.addEventListener("beforeinput", (event) => event.inputType === "insertLineBreak" && this.breakLine(event));
    area.addEventListener("pointerdown", () => (this.takesTab = true));
    area.addEventListener("blur", () => (this.takesTab = false));
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.drawGutter();
  }

  drawGutter() {
    const lines = this.text.split("\n").length;
    this.gutter.textContent = Array.from({ length: lines }, (_, at) => at + 1).join("\n");
    this.area.rows = Math.max(8, lines + 1);
  }

  // Tab passes through until the editor is used, and again after Escape, so that it traps nobody.
  onKey(event) {
    if (event.key === "Tab" && this.takesTab) {
      event.preventDefault();
      this.shift(event.shiftKey ? -1 : 1);
    } else if (!["Tab", "Shift"].includes(event.key)) {
      this.takesTab = event.key !== "Escape";
    }
  }

  lineStart(at) {
    return this.text.slice(0, at).lastIndexOf("\n") + 1;
  }

  replace(start, end, text) {
    this.area.focus();
    this.area.setSelectionRange(start, end);
    if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
  }

  breakLine(event) {
    const { selectionStart: start, selectionEnd: end } = this.area;
    const line = this.text.slice(this.lineStart(start), start);
    event.preventDefault();
    this.replace(start, end, `\n${line.match(/^[ \t]*/)[0]}${/^[^#]*:\s*$/.test(line) ? INDENT : ""}`);
  }

  shift(direction) {
    const { selectionStart: start, selectionEnd: end } = this.area;
    const first = this.lineStart(start);
    const last = `${this.text}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = this.text.slice(first, last);
    const shifted = direction > 0 ? lines.replace(/^/gm, INDENT) : lines.replace(/^( {1,4}|\t)/gm, "");
    this.replace(first, last, shifted);
    const moved = Math.max(first, end + shifted.length - lines.length);
    this.area.setSelectionRange(start < end ? first : moved, moved);
  }

  selectLine(number) {
    const lines = this.text.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
    this.area.scrollTop = (number - 4) * parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollIntoView({ block: "nearest" });
  }
}
