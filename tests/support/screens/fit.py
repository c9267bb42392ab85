"""Whether a page fits the screens that tables have.

Play does not wait while a page is tried at each size, so a still copy is taken, and laid out afterwards.
"""

from pathlib import Path

_PHONES = ((390, 844), (390, 720), (844, 390))
_TABLETS = ((768, 1024), (1024, 768), (800, 1280), (1280, 800))
_MONITORS = ((1920, 1080), (1080, 1920))
SIZES = {f"{w}x{h}": {"width": w, "height": h} for w, h in (*_PHONES, *_TABLETS, *_MONITORS)}
_MISFITS = Path(__file__).with_suffix(".js").read_text()
_COPY = """() => ({
    screen: document.documentElement.dataset.screen,
    body: document.body.innerHTML,
    popovers: [...document.querySelectorAll(":popover-open")].map(({ id }) => id),
})"""
_SHOW = """({ screen, body, popovers }) => {
    document.documentElement.dataset.screen = screen;
    document.body.innerHTML = body;
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close(), dialog.showModal();
    for (const id of popovers) document.getElementById(id).showPopover();
}"""
# What a bare Linux kiosk falls back on, and wider than any font that the screens ask for.
FALLBACK_FONTS = ':root { --serif: "DejaVu Serif"; --sans: "DejaVu Sans" }'


def resize(page, size):
    page.set_viewport_size(size)
    # The second frame comes after whatever is drawn to fit the first.
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")


def copy_of(page, sizes):
    """By the size's name, since a roulette terminal draws its board for the room that it has."""
    page.locator("#screen:not([inert]), #lost:popover-open").first.wait_for()
    copies = dict.fromkeys(sizes, page.evaluate(_COPY))
    if page.locator(".roulette-board").count():
        before = page.viewport_size
        for size in sizes:
            resize(page, SIZES[size])
            copies[size] = page.evaluate(_COPY)
        resize(page, before)
    return copies


def fitting_room(browser, table):
    """A page with the table's style sheets and none of its scripts."""
    room = browser.new_page(bypass_csp=True, reduced_motion="reduce")
    stand_in = 'document.body.append(document.createElement("main"))'  # or the page would keep reloading
    room.route("**/main.js", lambda route: route.fulfill(content_type="text/javascript", body=stand_in))
    room.goto(f"{table.url}/terminal")
    room.add_style_tag(content=FALLBACK_FONTS)
    return room


def try_on(room, copy):
    room.evaluate(_SHOW, copy)


def misfits(page):
    return page.evaluate(_MISFITS)
