// An element's ARIA role: the one its author gave, else the one HTML implies.

/** @param {string} list */
export function words(list) {
  return new Set(list.trim().split(/\s+/));
}

const KNOWN_ROLES = words(`
  alert alertdialog application article banner blockquote button caption cell checkbox columnheader
  combobox complementary contentinfo dialog document feed figure form generic grid gridcell group
  heading image img link list listbox listitem log main marquee menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation
  progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator
  slider spinbutton status switch tab table tablist tabpanel term textbox timer toolbar tooltip
  tree treegrid treeitem`);

/** @type {Map<string, string>} */
const TAG_ROLES = new Map(Object.entries({
  article: "article", aside: "complementary", blockquote: "blockquote", button: "button",
  canvas: "image", caption: "caption", details: "group", dialog: "dialog", fieldset: "group",
  figure: "figure", form: "form", h1: "heading", h2: "heading", h3: "heading", h4: "heading",
  h5: "heading", h6: "heading", hr: "separator", iframe: "document", frame: "document",
  li: "listitem", main: "main", menu: "list", meter: "meter", nav: "navigation", ol: "list",
  optgroup: "group", option: "option", output: "status", p: "paragraph", progress: "progressbar",
  search: "search", summary: "button", table: "table", textarea: "textbox", ul: "list",
}));

/** @type {Map<string, string>} */
const INPUT_ROLES = new Map(Object.entries({
  button: "button", checkbox: "checkbox", color: "button", file: "button", hidden: "none",
  image: "button", number: "spinbutton", radio: "radio", range: "slider", reset: "button",
  search: "searchbox", submit: "button",
}));

/** The roles that an element may have by its attributes or its place, as `impliedRole` decides. */
const POSSIBLE_ROLES = Object.entries({
  "a": ["link"], "area": ["link"], "input": ["textbox", "combobox", ...INPUT_ROLES.values()],
  "select": ["listbox", "combobox"], "img": ["image"], "svg": ["image"], "[contenteditable]": ["textbox"],
});

/**
 * A selector for every element that may have one of some roles, which are not landmarks or parts of a table.
 * @param {(role: string) => boolean} isWanted
 */
export function selectorForRoles(isWanted) {
  const fixed = [...TAG_ROLES].filter(([, role]) => isWanted(role));
  const possible = POSSIBLE_ROLES.filter(([, roles]) => roles.some(isWanted));
  return ["[role]", ...[...fixed, ...possible].map(([selector]) => selector)].join();
}

/**
 * The role, or "generic" for an element that has none.
 * @param {Element} element
 * @returns {string}
 */
export function roleOf(element) {
  const given = element.getAttribute("role")?.toLowerCase().split(/\s+/).find((role) => KNOWN_ROLES.has(role));
  if (given === undefined) return impliedRole(element);
  if (given === "img") return "image";
  if (given !== "none" && given !== "presentation") return given;
  // What can take the focus stays what it is.
  return /** @type {HTMLElement} */ (element).tabIndex >= 0 ? impliedRole(element) : "none";
}

/** @param {Element} element */
function impliedRole(element) {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "generic";
    case "input": {
      const input = /** @type {HTMLInputElement} */ (element);
      const role = INPUT_ROLES.get(input.type) ?? "textbox";
      return input.list && /box$/.test(role) && role !== "checkbox" ? "combobox" : role;
    }
    case "select": {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? "listbox" : "combobox";
    }
    case "img":
      return element.getAttribute("alt") === "" && !isLabelled(element) ? "none" : "image";
    case "svg":
      return isLabelled(element) || element.querySelector(":scope > title") ? "image" : "generic";
    case "section":
      return isLabelled(element) ? "region" : "generic";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article, aside, main, nav, section")) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element);
    default:
      return TAG_ROLES.get(tag) ?? (isEditingHost(element) ? "textbox" : "generic");
  }
}

/** @param {Element} element */
function tablePartRole(element) {
  const table = element.closest("table");
  const kind = table ? roleOf(table) : "none";
  if (!["table", "grid", "treegrid"].includes(kind)) return "generic";
  if (element.localName === "tr") return "row";
  if (element.localName === "td") return kind === "table" ? "cell" : "gridcell";
  const scope = element.getAttribute("scope") ?? "";
  if (scope.startsWith("col")) return "columnheader";
  if (scope.startsWith("row")) return "rowheader";
  const row = element.parentElement;
  const besideData = [...(row?.children ?? [])].some((cell) => cell.localName === "td" && cell.hasChildNodes());
  return besideData && row?.parentElement?.localName !== "thead" ? "rowheader" : "columnheader";
}

/** @param {Element} element */
export function isLabelled(element) {
  return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") || element.hasAttribute("title");
}

/** @param {Element} element */
export function isEditingHost(element) {
  return element.hasAttribute("contenteditable") && /** @type {HTMLElement} */ (element).isContentEditable;
}
