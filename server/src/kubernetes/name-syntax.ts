/** What the API server takes as a name, a key and a label's value. */

const subdomain = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/;
const word = /^[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?$/;

export function isObjectName(name: string): boolean {
  return name.length <= 253 && subdomain.test(name);
}

export function isLabelKey(key: string): boolean {
  const [name = "", prefix, ...more] = key.split("/").reverse();
  return word.test(name) && (prefix === undefined || isObjectName(prefix)) && more.length === 0;
}

export function isAnnotationKey(key: string): boolean {
  return isLabelKey(key.toLowerCase());
}

export function isLabelValue(value: string): boolean {
  return value === "" || word.test(value);
}
