import { all, around, element } from "./dom.js";

function closeMenus() {
  for (const menu of all("[role=menu]")) menu.hidden = true;
  for (const title of all("[aria-haspopup=menu]")) title.ariaExpanded = "false";
}

/** @param {HTMLElement} menu */
function open(menu) {
  menu.hidden = false;
  const items = all("[role=menuitem]", menu);
  for (const item of items) item.tabIndex = -1;
  items[0].focus();
}

/** @param {MouseEvent} event */
export function openContextMenu(event) {
  const menu = element("#mnuContext");
  menu.style.left = `${event.pageX}px`;
  menu.style.top = `${event.pageY}px`;
  open(menu);
}

/**
 * Makes the menus, the toolbar and the shortcuts run these commands.
 * @param {Record<string, () => unknown>} commands
 */
export function bindCommands(commands) {
  document.addEventListener("click", (event) => {
    const title = around(event, "[aria-haspopup=menu][aria-expanded=false]");
    const item = around(event, "[data-command]");
    if (item?.ariaDisabled === "true") return;
    closeMenus();
    if (title) {
      title.ariaExpanded = "true";
      open(/** @type {HTMLElement} */ (title.nextElementSibling));
    }
    if (item) commands[item.dataset.command ?? ""]();
  });

  document.addEventListener("keydown", (event) => {
    const item = around(event, "[role=menuitem]");
    const shortcut = event.ctrlKey && all(`[aria-keyshortcuts="Control+${CSS.escape(event.key.toUpperCase())}"]`)[0];
    const neighbour = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
    const chosen = shortcut || (event.key === "Enter" && item);
    if (event.key === "Escape") closeMenus();
    if (neighbour instanceof HTMLElement) neighbour.focus();
    if (chosen || neighbour) event.preventDefault();
    if (chosen && !document.querySelector(":modal")) chosen.click();
  });
}
