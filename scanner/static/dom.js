// Build elements. Text only ever becomes text nodes, so nothing that people type can run.
"use strict";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(9).filter((child) => child || child === 0);

/** `h("p.soft", {id: "x"}, "text", child)`; false and null children are left out. */
function h(selector, attributes, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = fill(document.createElement(name), attributes, children);
  element.classList.add(...classes);
  return element;
}

const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const field = (label, control) => h("label.field", null, label, control);

/** Replace what an element holds, keeping the keyboard's place and anything half typed. */
function show(element, ...children) {
  const key = (control) => control.dataset.key ?? control.name ?? "";
  const name = (control) => `${control.tagName} ${key(control) || control.textContent}`;
  const controls = () => [...element.querySelectorAll("button, a, input, select, summary")];
  const before = new Map(controls().map((control) => [name(control), control]));
  const focused = element.contains(document.activeElement) && document.activeElement !== element && name(document.activeElement);
  element.replaceChildren(...present(children));
  for (const control of controls()) {
    const old = before.get(name(control));
    if (old?.tagName === "SUMMARY") control.parentElement.open = old.parentElement.open;
    if (old?.name && old.type !== "file" && control.dataset.fresh === undefined) {
      if (old.tagName !== "SELECT" || [...control.options].some((option) => option.value === old.value)) control.value = old.value;
      control.checked = old.checked;
    }
  }
  if (focused) {
    element.tabIndex = -1;
    (controls().find((control) => name(control) === focused && !control.disabled) ?? element).focus({ preventScroll: true });
  }
}
