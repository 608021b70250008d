"""Headless Chromium, for the pages that modproof writes."""

import os
import shutil
from pathlib import Path

from selenium.webdriver import ActionChains, Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement


class Browser(Chrome):
    def __init__(self) -> None:
        options = ChromeOptions()
        flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"]
        flags += ["disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1200,1000"]
        for flag in [*flags, "host-resolver-rules=MAP * ~NOTFOUND", *(["no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, file: Path, after: str = "") -> None:
        self.get("about:blank")
        self.get(file.as_uri() + after)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])]"
        script += ".filter(e => e.checkVisibility()).map(e => e.textContent)"
        return list(self.execute_script(script, selector))

    def one(self, selector: str) -> WebElement:
        return self.find_element(By.CSS_SELECTOR, selector)

    def click_on(self, label: str) -> None:
        """And lets the page follow its address."""
        self.find_element(
            By.XPATH, f'//*[self::button or self::a or self::summary][contains(., "{label}")]'
        ).click()
        self.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def press(self, *keys: str) -> None:
        ActionChains(self).send_keys(*keys).perform()

    def become_a_phone(self) -> None:
        size = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
