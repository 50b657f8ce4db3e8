"""What a learner does and sees."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect


def upload(page, content, name="mine.csv"):
    raw = content.encode() if isinstance(content, str) else content
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": raw})


def line_csv(slope, intercept=5, names="size,price"):
    return "\n".join(
        [names, *(f"{x},{intercept + slope * x + (-1) ** (x // 2 + x)}" for x in range(40))]
    )


def choose(page, label, option):
    box = page.get_by_role("combobox", name=re.compile(rf"(^|\. ){label}$"))
    box.scroll_into_view_if_needed()
    page.wait_for_timeout(100)  # A scroll that ends after the click would close the list.
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    field = page.get_by_label(label).and_(page.locator("input"))
    field.fill(text)
    field.press("Enter")


def go_to(page, title):
    page.get_by_role("banner").get_by_role("link", name=title, exact=True).click()


def shared_link(page):
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    link = page.get_by_test_id("stPopoverBody").locator("pre code").inner_text()
    page.keyboard.press("Escape")
    expect(page.get_by_alt_text("QR code of the link")).to_be_hidden()
    return link


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def edit_first_row(page, value, column=0):
    """In the grid of "Edit the rows", which draws on a canvas and so is worked by keyboard."""
    page.get_by_role("tab", name="Edit the rows").click()
    grid = page.locator(".dvn-scroller")
    grid.evaluate("(grid) => grid.scrollIntoView({ block: 'center' })")
    for row in (1, 2):  # The first click may only focus it, and two quick ones would open a cell.
        page.wait_for_timeout(600)
        grid.click(position={"x": 70, "y": 50 + 35 * row})
    for key in ["ArrowUp", "ArrowUp", *["ArrowRight"] * (1 + column), "Enter"]:
        page.wait_for_timeout(100)
        page.keyboard.press(key)
    page.locator("#portal input").fill(str(value))
    page.keyboard.press("Enter")


def notices(page):
    return expect(page.locator(".st-key-notices"))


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
