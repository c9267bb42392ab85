from simulators import live


def test_a_port_is_not_given_out_again_while_its_server_may_be_starting(monkeypatch):
    (first,) = live.free_ports(1)
    draws, draw = iter([first - 10_000]), live.secrets.randbelow
    monkeypatch.setattr(live.secrets, "randbelow", lambda limit: next(draws, draw(limit)))
    assert live.free_ports(1) != [first]
