// Which elements are nodes of the tree, and of which control type.

import { childrenOf, parentOf, remembered } from "./dom.js";
import { NAMED_BY_CONTENT, NEVER_RENDERED, SKIPPED_IN_NAMES } from "./names.js";
import { isLabelled, roleOf, selectorForRoles, words } from "./roles.js";

/** @type {Map<string, string>} */
const CONTROL_TYPES = new Map(Object.entries({
  Button: "button", CheckBox: "checkbox switch", ComboBox: "combobox", DataGrid: "grid table treegrid",
  Document: "document", Edit: "searchbox textbox", Hyperlink: "link", Image: "image",
  List: "list listbox", ListItem: "listitem option", Menu: "menu", MenuBar: "menubar",
  MenuItem: "menuitem menuitemcheckbox menuitemradio", Pane: "tabpanel", ProgressBar: "meter progressbar",
  RadioButton: "radio", ScrollBar: "scrollbar", Separator: "separator", Slider: "slider",
  Spinner: "spinbutton", StatusBar: "status", Tab: "tablist", TabItem: "tab", ToolBar: "toolbar",
  ToolTip: "tooltip", Tree: "tree", TreeItem: "treeitem", Window: "alertdialog dialog",
  Text: "alert heading log marquee timer",
  Group: "application article banner complementary contentinfo feed figure form group main navigation radiogroup region search",
}).flatMap(([type, roles]) => roles.split(" ").map((role) => /** @type {[string, string]} */ ([role, type]))));

/** The parts of a grid, which are nodes only where something sets them apart. */
const GRID_PARTS = new Map(Object.entries({
  cell: "DataItem", gridcell: "DataItem", row: "DataItem", columnheader: "HeaderItem", rowheader: "HeaderItem",
}));
const DATE_INPUTS = words("date datetime-local month time week");
const TEST_IDS = ["data-testid", "data-test-id", "data-test"];

/** The types that an element without a role of its own can have. */
export const PLAIN_TYPES = words("Text Group Pane DataItem HeaderItem");

/** @param {Element} element */
export function testIdOf(element) {
  for (const attribute of TEST_IDS) {
    const id = element.getAttribute(attribute);
    if (id) return id;
  }
  return "";
}

/** @param {string} id */
export function selectorForId(id) {
  return ["id", ...TEST_IDS].map((attribute) => `[${attribute}="${CSS.escape(id)}"]`).join();
}

/**
 * A selector for every element that may be of one of some types, none of them plain.
 * @param {string[]} types
 */
export function selectorForTypes(types) {
  const ofRoles = types.map((type) => (type === "Calendar" ? "Edit" : type));
  return selectorForRoles((role) => ofRoles.includes(CONTROL_TYPES.get(role) ?? ""));
}

/**
 * The type that follows from an element's role, if any does.
 * @param {Element} element
 */
export function controlTypeOf(element) {
  const type = CONTROL_TYPES.get(roleOf(element));
  if (type === "Edit" && element instanceof HTMLInputElement && DATE_INPUTS.has(element.type)) return "Calendar";
  return type === "DataGrid" && isLayoutTable(element) ? undefined : type;
}

/** A table without headers that holds fields or other tables only arranges them. */
const isLayoutTable = remembered((/** @type {Element} */ table) => {
  if (table.hasAttribute("role") || table.querySelector(":scope > :is(thead, caption), :scope > * > tr > th")) return false;
  return table.querySelector("table, select, textarea, input:not([type=checkbox], [type=hidden])") !== null;
});

/** @param {Node} node */
export function isWriting(node) {
  return node instanceof Text && /\S/.test(node.data);
}

/** Whether an element is one run of text: it holds writing with only inline elements in it, or only marked-up writing. */
const isText = remembered((/** @type {Element} */ element) => {
  const children = [...childrenOf(element)];
  const elements = children.filter((child) => child instanceof Element).filter((child) => !NEVER_RENDERED.has(child.localName));
  const flows = (/** @type {Element} */ child) => /^(inline|none|ruby)/.test(getComputedStyle(child).display);
  if (children.some(isWriting)) return elements.every(flows);
  return elements.length === 0 || (elements.length === 1 && isMarkup(elements[0]));
});

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isMarkup(element) {
  return getComputedStyle(element).display === "inline" && !controlTypeOf(element) && isText(element);
}

/** Whether the writing directly inside an element is already the name or the content of a node. */
export const absorbsText = remembered(/** @returns {boolean} */ (/** @type {Element} */ element) => {
  if (element === document.body || element === document.documentElement) return false;
  const role = roleOf(element);
  const type = controlTypeOf(element);
  if (type === "DataGrid" || type === "Edit" || type === "Text") return true;
  if (type && NAMED_BY_CONTENT.has(role)) return !element.hasAttribute("aria-label");
  if (type && SKIPPED_IN_NAMES.has(role)) return false;
  if ((!type || type === "ListItem" || type === "StatusBar") && isText(element)) return true;
  const parent = parentOf(element);
  return parent !== null && absorbsText(parent);
});

/**
 * The control type of an element's node, or undefined if it has no node.
 * @param {Element} element
 * @param {boolean} asked whether a caller has singled it out, which gives any element a node
 */
export function nodeTypeOf(element, asked) {
  const type = controlTypeOf(element);
  if (type) return type;
  const marked = asked || element.hasAttribute("id") || testIdOf(element) !== "" || isLabelled(element) || element.hasAttribute("onclick");
  const part = GRID_PARTS.get(roleOf(element));
  const parent = parentOf(element);
  const absorbed = parent !== null && absorbsText(parent);
  if (part && absorbed) return marked ? part : undefined;
  if (isText(element)) return marked || (!absorbed && /\S/.test((element.shadowRoot ?? element).textContent || slotted(element))) ? "Text" : undefined;
  if (!marked) return undefined;
  return /auto|scroll/.test(getComputedStyle(element).overflow) ? "Pane" : "Group";
}

/** @param {Element} element */
function slotted(element) {
  return [...childrenOf(element)].map((child) => child.textContent).join("");
}
