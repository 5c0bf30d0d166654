// The properties of one node.

import { childrenOf, focusedElement, fold, isPassword, isShown, nearest, parentOf } from "./dom.js";
import { boxOf, clipOf, faceOf, hasArea, overlap, toRect } from "./geometry.js";
import { testIdOf } from "./kinds.js";
import { nameOf, visibleText } from "./names.js";
import { isEditingHost, roleOf, words } from "./roles.js";
import { summaryOf } from "./table.js";

/** @typedef {Record<string, unknown>} Properties the fields of a node, as the driver reads them */

const NAMED_BY_TEXT = words("Text ListItem StatusBar DataItem HeaderItem");
const CHECKABLE = words("checkbox menuitemcheckbox menuitemradio radio switch");
const SELECTABLE = words("gridcell option row tab treeitem");
/** Ids that frameworks number as they render: React's, MUI's, Radix's, Angular Material's and the like. */
const GENERATED_ID = /[:«_][rR]_?[0-9a-z]+[:»_]|^(ember|ext-|mui-|radix-|headlessui-|mat-|cdk-|react-select-|rc_|el-id-|ui-id-|v-|input-v?-?)[\w-]*\d|[0-9a-f]{8}-[0-9a-f]{4}-/;

/**
 * @param {Element} element
 * @param {string} type
 */
export function nodeName(element, type) {
  const role = roleOf(element);
  // What a text says outranks its tooltip, and is what an expectation is about.
  if (type === "Text") return visibleText(element) || nameOf(element, role);
  const name = nameOf(element, role);
  if (name) return name;
  if (type === "Window") return headingOf(element);
  return NAMED_BY_TEXT.has(type) ? visibleText(element) : "";
}

/** @param {Element} dialog */
function headingOf(dialog) {
  const heading = dialog.querySelector("h1, h2, h3, h4, h5, h6, [role=heading]");
  return heading ? visibleText(heading) : "";
}

/** @param {Element | Text} node */
export function isHidden(node) {
  const face = faceOf(node);
  const element = face instanceof Element ? face : parentOf(face);
  if (face instanceof Text && element instanceof HTMLDetailsElement && !element.open) return true;
  return !element || !isShown(element) || clipOf(face).collapsed === true;
}

/**
 * @param {Element | Text} node
 * @param {string} type
 * @returns {Properties}
 */
export function describe(node, type) {
  const face = faceOf(node);
  const hidden = isHidden(node);
  const box = hidden ? undefined : boxOf(face);
  const common = {
    controlType: type,
    hidden: hidden || undefined,
    rect: box && toRect(box),
    offscreen: (box && hasArea(box) && !hasArea(overlap(box, clipOf(face)))) || undefined,
    enabled: isEnabled(node),
  };
  if (node instanceof Text) return { ...common, name: fold(node.data), className: "#text" };
  const role = roleOf(node);
  const id = node.getAttribute("id") ?? "";
  const password = isPassword(node);
  return {
    ...common,
    automationId: id,
    altId: testIdOf(node) || undefined,
    generatedId: GENERATED_ID.test(id) || undefined,
    name: nodeName(node, type),
    className: node.localName,
    value: password ? undefined : heldValue(node, type),
    isPassword: password || undefined,
    checked: checkedState(node),
    selected: node instanceof HTMLOptionElement ? node.selected : flag(node.ariaSelected) ?? (SELECTABLE.has(role) && role !== "row" && role !== "gridcell" ? false : undefined),
    expanded: expandedState(node),
    focused: node === focusedElement() || undefined,
    modal: (type === "Window" && (node.matches(":modal") || node.ariaModal === "true")) || undefined,
    summary: type === "DataGrid" ? summaryOf(node) : undefined,
  };
}

/** @param {string | null} value */
export function flag(value) {
  return value === "true" || (value === "false" ? false : undefined);
}

/** @param {Element | Text} node */
function isEnabled(node) {
  if (node instanceof Element && node.matches(":disabled")) return false;
  return nearest(node, (element) => element.ariaDisabled === "true" || element.matches("button:disabled, select:disabled")) === null;
}

/** @param {Element} element */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && ["checkbox", "radio"].includes(element.type)) {
    return element.indeterminate ? undefined : element.checked;
  }
  return CHECKABLE.has(roleOf(element)) ? flag(element.ariaChecked ?? "false") : flag(element.ariaPressed);
}

/** @param {Element} element */
export function expandedState(element) {
  if (element instanceof HTMLSelectElement && roleOf(element) === "combobox") return element.matches(":is(:open)");
  const parent = element.parentElement;
  return element.localName === "summary" && parent instanceof HTMLDetailsElement ? parent.open : flag(element.ariaExpanded);
}

/**
 * @param {Element} element
 * @param {string} type
 */
function heldValue(element, type) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return element.type !== "color" && ["Button", "CheckBox", "RadioButton"].includes(type) ? undefined : element.value;
  }
  if (isEditingHost(element)) return editedText(element);
  if (type === "Edit" || type === "ComboBox") return visibleText(element, true);
  if (type === "List" && roleOf(element) === "listbox") {
    return [...element.querySelectorAll("[aria-selected=true]")].map((option) => visibleText(option)).join(", ");
  }
  return element.ariaValueText ?? element.ariaValueNow ?? undefined;
}

/**
 * The lines of a rich text field. Editors keep an empty line open with a `<br>`, which is no text.
 * @param {Element} element
 * @returns {string}
 */
function editedText(element) {
  const children = [...childrenOf(element)];
  return children.map((child, index) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data.replaceAll("\u00a0", " ") : "";
    if (child.localName === "br") return index + 1 < children.length ? "\n" : "";
    return (index > 0 && getComputedStyle(child).display === "block" ? "\n" : "") + editedText(child);
  }).join("");
}
