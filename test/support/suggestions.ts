import type { Page } from "playwright-core";

/**
 * Types until the list of completions opens by itself with `label` in it. The editor drops a list if its answer
 * to a space arrives after the next word, as on a busy machine, and opens one again only at the next key.
 */
export async function typeUntilSuggested(page: Page, text: string, label: string, rowSelector = "") {
  const row = page
    .locator(`.suggest-widget.visible .monaco-list-row${rowSelector}`, { hasText: label })
    .first();
  const isShown = () =>
    row.waitFor({ timeout: 3000 }).then(
      () => true,
      () => false,
    );
  await page.keyboard.type(text, { delay: 30 });
  for (let tries = 0; text !== "" && tries < 3 && !(await isShown()); tries++) {
    await page.keyboard.press("Backspace");
    await page.keyboard.type(text.slice(-1));
  }
  await row.waitFor();
}
