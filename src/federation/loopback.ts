// Which hosts are this machine, where browsers treat plain http as secure.

/** Takes the `hostname` of a URL, in which an address has one spelling. */
export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
