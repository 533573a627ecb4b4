// The browsers, and pages that remember their errors.

export { launchChromium, launchFirefox } from '../../tools/browsers.mjs';

/** Opens `url` in a new tab of either browser. `page.errors` collects uncaught exceptions and console errors. */
export async function openPage(browser, url) {
  const page = await browser.newPage();
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  await page.goto(url);
  return page;
}
