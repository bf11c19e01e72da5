"""The PNG icons and the link preview, from the site's own drawings. Phones and chat apps take no SVG."""

from pathlib import Path

from .browsing import chromium

STATIC = Path(__file__).parents[2] / "static"
# A launcher may cut an icon to a circle, and a chat app cuts a preview to its middle square.
ICON = """<body style="margin:0;height:100vh;display:grid;place-items:center;background:#12513b">
<div style="width:84vw">{icon}</div>"""
PREVIEW = """<body style="margin:0;height:100vh;display:grid;place-content:center;background:#12513b;
color:#ffcb52;font:700 150px/1 'Noto Sans CJK SC';text-align:center">
<div style="width:400px;margin:-40px auto -10px">{icon}</div>打筒子"""


def main():
    pictures = [(f"icon-{size}", ICON, size, size) for size in (192, 512)]
    with chromium() as browser:
        for name, html, width, height in [*pictures, ("preview", PREVIEW, 1200, 630)]:
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_content(html.format(icon=(STATIC / "icon.svg").read_text()))
            page.screenshot(path=STATIC / f"{name}.png")


if __name__ == "__main__":
    main()
