// What the parts of the checker share: finding elements, fields and their errors.
import { html } from "../elements.js";

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...byId("checker").querySelectorAll(selector)];
export const option = (value, words) => html("option", { value }, words);
export const filledIn = (values) => Object.fromEntries(Object.entries(values).filter(([, typed]) => typed.trim()));

/** HTML that stepreg wrote. It has escaped all that came from the user. */
export const written = (markup, tag, attributes = {}) => Object.assign(html(tag, attributes), { innerHTML: markup });

export function textBox(attributes, value, changed) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: false, placeholder: " " }; // so that CSS can tell an empty box
  const box = Object.assign(html("input", { ...plain, ...attributes }), { value });
  box.addEventListener("input", () => changed(box.value));
  return box;
}

/** A quantity's title and symbol, a box for its value, and a place for what is said of it. */
export function field(id, { title, symbol }, value, changed, remark) {
  const label = html("label", { for: id }, html("span", {}, title), " ", written(symbol, "span", { class: "stepreg" }));
  return html("div", { class: "field" }, label, textBox({ id, "aria-describedby": remark.id }, value, changed), remark);
}

/** Replace what an element holds, leaving the cursor where it was. */
export function refill(parent, children) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const hadFocus = parent.contains(document.activeElement);
  parent.replaceChildren(...children);
  if (!hadFocus) return;
  byId(id)?.focus({ preventScroll: true });
  if (Number.isInteger(selectionStart)) byId(id)?.setSelectionRange(selectionStart, selectionEnd);
}

export function clearErrors() {
  for (const place of all(".error")) place.textContent = "";
  for (const box of all("[aria-invalid]")) box.removeAttribute("aria-invalid");
}

/** Put a message beside its field. With `goTo`, also take the reader there. */
export function showError({ field: name, message }, goTo = false) {
  const [place, box] = [byId(`${name}-error`) ?? byId("answers-error"), byId(name)];
  place.textContent = message;
  place.closest("details")?.setAttribute("open", "");
  if (box?.matches("input, textarea")) box.setAttribute("aria-invalid", true);
  if (!goTo) return;
  box?.focus({ preventScroll: true });
  place.scrollIntoView({ block: "center" });
}
