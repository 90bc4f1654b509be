/** Which proxy the environment names for an address. The rules are Go's, and so Helm's. */
import { BlockList, isIP } from "node:net";

export function proxyFor(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const read = (name: string): string => (env[name] || env[name.toLowerCase()] || "").trim();
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = read(variable);
  const exempt = [
    "localhost",
    "127.0.0.0/8",
    "::1",
    ...read("NO_PROXY")
      .toLowerCase()
      .split(/[\s,]+/),
  ];
  if (given === "" || exempt.some((entry) => covers(entry, url))) return undefined;
  const address = given.includes("://") ? given : `http://${given}`;
  // The value may hold a password, so it is not repeated.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error(`${variable} must be an address that starts with http:// or https://.`);
  if (/%(?![\da-f]{2})/i.test(address)) throw new Error(`In ${variable}, write a percent sign as %25.`);
  return new URL(address);
}

/** An entry is `*`, an IP range, or a domain or IP address with an optional port. */
function covers(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const host = withoutBrackets(url.hostname);
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) return isInRange(host, network, Number(bits));
  const [, name = entry, port] = (isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry)) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const domain = withoutBrackets(name).replace(/^\*\./, ".");
  if (domain === "") return false;
  return domain.startsWith(".") ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isInRange(host: string, network: string, bits: number): boolean {
  const family = isIP(host);
  if (family === 0 || family !== isIP(network) || bits > (family === 4 ? 32 : 128)) return false;
  const type = family === 4 ? "ipv4" : "ipv6";
  const range = new BlockList();
  range.addSubnet(network, bits, type);
  return range.check(host, type);
}

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}
