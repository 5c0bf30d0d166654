/**
 * @typedef {object} Customer
 * @property {number} [id]
 * @property {string} name
 * @property {string} phone
 * @property {string} email
 * @property {string} category
 * @property {boolean} active
 * @property {string} contact
 * @property {string} since
 */

/** A request that the server turned down, with its reason. */
export class Refusal extends Error {}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export async function call(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: body && { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (response.status === 401 && path !== "login") location.assign("/login");
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/**
 * @param {Record<string, string>} query
 * @returns {Promise<{total: number, items: Customer[]}>}
 */
export function listCustomers(query = {}) {
  return call("GET", `customers?${new URLSearchParams(query)}`);
}

/** @param {Customer} customer */
export function saveCustomer(customer) {
  return customer.id ? call("PUT", `customers/${customer.id}`, customer) : call("POST", "customers", customer);
}
