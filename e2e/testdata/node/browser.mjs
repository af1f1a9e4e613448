import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.goto(process.argv[3]);
await page.locator(".product").click({ timeout: 300 });
await browser.close();
