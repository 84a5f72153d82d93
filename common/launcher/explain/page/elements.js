// Makes elements. Every string becomes a text node, so nothing from the user's source is read as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

// An attribute that is a function becomes a listener. Attributes and children that are false are left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("patterns").namespaceURI, tag), attributes, children);

const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, children);

function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

// Sets the names in backticks as code.
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

const paragraph = (kind, text) => text && html("p", { class: kind }, prose(text));
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const isSameLine = (a, b) => a.file === b.file && a.line === b.line;
const nameLine = (place) => `line ${place.line}${place.file ? ` of ${report.files[place.file].name}` : ""}`;

// Makes a keydown listener from a table of keys and actions. It leaves the browser's own shortcuts alone.
const onKeys = (actions) => (event) => {
  if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[event.key]();
};
