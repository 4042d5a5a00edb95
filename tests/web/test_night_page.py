from PIL import Image
from playwright.sync_api import expect

from tests.samples import MAPS, saved

NAMES = ("Ada", "Ben", "<b>Cy</b>", "Dée")


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def heading(page, text):
    expect(page.get_by_role("heading", name=text).first).to_be_visible()


def pick_card(page, word):
    tap(page, "Pick a paper card")
    page.get_by_label("A word on it").fill(word)
    tap(page, "Use")
    expect(page.get_by_label("The card")).to_contain_text(word)


def test_three_maps_from_the_deal_to_the_total(night, visit, inspect):
    page, other_phone = visit(f"{night.url}#game"), visit(f"{night.url}#game")
    for name in NAMES:
        page.get_by_label("Name").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()
    inspect(page, "players")
    tap(page, "Start the game")
    tap(page, "Deal a card")
    expect(other_phone.get_by_label("The card")).to_contain_text("ROAD LIMIT")
    page.get_by_text("Another card").click()
    pick_card(page, "oven")
    tap(page, "Plan for 60 s")
    expect(other_phone.get_by_role("timer")).to_contain_text(" s")
    inspect(page, "card")
    page.get_by_label("Photograph the map").set_input_files(MAPS["map-1"])
    heading(page, "3 of 3")
    tap(page, "On to the next map")

    pick_card(page, "branch")
    page.get_by_label("Photograph the map").set_input_files(MAPS["doubtful"])
    expect(page.get_by_label("Question about B2-B3")).to_be_visible()
    inspect(page, "question")
    tap(page, "Yes")
    heading(page, "3 of 3")
    expect(other_phone.get_by_role("listitem").filter(has_text="Map 2: 3")).to_be_visible()

    address = night.url
    night.restart()
    assert night.url == address
    page.reload()
    heading(page, "3 of 3")
    tap(page, "On to the next map")
    pick_card(page, "teapot")
    page.get_by_label("Photograph the map").set_input_files(MAPS["map-3"])
    heading(page, "1 of 3")
    inspect(page, "score")
    tap(page, "See the total")
    heading(other_phone, "7 of 9")
    heading(page, "A connected little wonder")
    inspect(page, "total")

    page.get_by_role("link", name="Past games").click()
    expect(page.get_by_text(", ".join(NAMES))).to_be_visible()
    inspect(page, "past")
    assert "a connected little wonder" in page.request.get(f"{night.url}api/games.csv").text()
    page.get_by_role("button", name="Delete the game").click()
    tap(page, "Delete it")
    expect(page.get_by_text("None yet.")).to_have_count(2)


def test_a_link_is_overruled_by_keyboard_and_undone(night, visit, inspect):
    page = visit(night.url)
    heading(page, "Score a finished map")
    inspect(page, "home")
    page.get_by_label("Take or choose a photo").set_input_files(MAPS["map-3"])
    page.get_by_role("button", name="C1 to D1: No road").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("It matters")
    inspect(page, "dispute")
    page.get_by_role("button", name="Road", exact=True).press("Space")
    heading(page, "3 of 3")
    tap(page, "Undo")
    heading(page, "1 of 3")

    page.get_by_text("Wrong card, way up or grid?").click()
    tap(page, "Place the corners")
    corner = page.get_by_role("button", name="Corner 1")
    expect(page.get_by_alt_text("The whole photo")).to_be_visible()
    inspect(page, "corners")
    corner.drag_to(corner, target_position={"x": 30, "y": 28})
    tap(page, "Read it again")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    heading(page, "1 of 3")
    tap(page, "Turn the map")
    heading(page, "0 of 3")


def test_a_useless_photo_gets_advice_and_the_map_can_be_tapped_in(night, visit, inspect):
    page = visit(night.url)
    blank = {"name": "wall.jpg", "mimeType": "image/jpeg", "buffer": saved(Image.new("L", (600, 800), 200))}
    page.get_by_label("Take or choose a photo").set_input_files(blank)
    expect(page.get_by_text("Take the photo from above").first).to_be_visible()
    inspect(page, "no-map")
    tap(page, "Tap it in by hand")
    tap(page, "Choose the card")
    tap(page, "teapot, cup, balloon, cake")
    for link in ("A2 to A3", "A2 to B2", "A3 to B3", "B1 to B2", "B1 to C1", "C1 to D1"):
        tap(page, f"{link}: No road")
        expect(page.get_by_role("button", name=f"{link}: Road")).to_be_visible()
    heading(page, "2 of 3")
