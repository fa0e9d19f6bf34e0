def test_a_result_appears_as_one_types_and_can_be_copied(user, services):
    user.press("Ctrl+L")
    user.type("5 miles in km")
    offers = user.space.completion.list.offers
    user.wait(lambda: offers.items and offers.items[0].words == "8.04672 kilometres")
    assert offers.items[0].detail == "= 5 miles"
    user.press("Down", "Return")
    user.told("Copied the result")
    assert user.bar.query.text() == "5 miles in km" and not services.seen


def test_a_search_that_failed_says_so_beside_the_answer(user, services):
    services.serve("ddg-html", "challenge")
    user.search(f"!{user.engine.catalog['ddg-html'].bang} 2^10")
    shown = str(user.reads())
    assert "2^10 = 1024" in shown and "Search unavailable" in shown
