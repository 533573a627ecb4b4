// Finds the browsers.

/** @param {'chromium' | 'firefox'} name */
export const findBrowser = (name) => `/usr/bin/${name}`;
