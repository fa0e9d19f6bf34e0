import pytest

from engine.base.hosts import is_private_link, is_this_machine


@pytest.mark.parametrize("host", ["localhost", "app.localhost", "127.0.0.2", "::1", "0.0.0.0"])
def test_each_name_of_this_machine_is_known(host):
    assert is_this_machine(host)


@pytest.mark.parametrize("host", ["localhost.example", "notlocalhost", "127.0.0.1.example", "nas"])
def test_a_name_that_only_looks_like_this_machine_is_another(host):
    assert not is_this_machine(host)


@pytest.mark.parametrize("host", ["999.1.1.1", "8.8.8.256", "8.8.65536"])
def test_numbers_that_make_no_address_are_not_taken_for_a_public_one(host):
    assert is_private_link(f"http://{host}/")
