"""What a learner does and sees."""

import re

from playwright.sync_api import expect


def upload(page, content, name="mine.csv"):
    raw = content.encode() if isinstance(content, str) else content
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": raw})


def line_csv(slope, intercept=5, names="size,price"):
    return "\n".join(
        [names, *(f"{x},{intercept + slope * x + (-1) ** (x // 2 + x)}" for x in range(40))]
    )


def choose(page, label, option):
    page.get_by_role("combobox", name=re.compile(rf"(^|\. ){label}$")).click()
    page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    field = page.get_by_label(label).and_(page.locator("input"))
    field.fill(text)
    field.press("Enter")


def go_to(page, title):
    page.get_by_role("banner").get_by_role("link", name=title, exact=True).click()


def readout(page):
    return expect(page.locator(".gd-readout").first)


def verdict(page):
    return expect(page.locator(".gd-verdict"))


def drawn(page, shows):
    """The x and y that Plotly now holds for a moving trace."""
    return page.evaluate(
        """(shows) => [...document.querySelectorAll('.gd-plot')].flatMap((plot) => plot.data)
            .filter((trace) => trace.meta?.shows === shows).map(({x, y}) => [x, y])[0]""",
        shows,
    )
