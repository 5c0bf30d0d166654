import { call, Refusal } from "./api.js";
import { element, input } from "./dom.js";

element("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await call("POST", "login", { user: input("#txtUser").value, password: input("#txtPassword").value });
    location.assign("/");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    element("#lblError").textContent = error.message;
  }
});
