from tests.labs import boot


def test_the_evaluator_is_told_each_prefix_and_whether_it_has_several_paths():
    config = """
        ipv6 unicast-routing
        interface Gi0/0
         ip address 10.0.0.1 255.255.255.0
         ipv6 address 2001:db8::1/64
        ip route 0.0.0.0 0.0.0.0 10.0.0.2
        ip route 0.0.0.0 0.0.0.0 10.0.0.3
        ip route 10.1.0.1 255.255.255.255 10.0.0.2
        ip route 10.2.0.0 255.255.0.0 Null0
        ipv6 route ::/0 2001:db8::2
        ipv6 route 2001:db8:1::/48 2001:db8::2
        ipv6 route 2001:db8:1::/48 2001:db8::3
        """
    expected = {"0.0.0.0/0": True, "2001:db8:1::/48": True}
    expected |= dict.fromkeys(["10.0.0.0/24", "10.1.0.1/32", "10.2.0.0/16", "::/0"], False)
    with boot(["R1 Gi0/0 <-> R2 Gi0/0"], {"R1": config, "R2": "interface Gi0/0\n no shutdown"}) as lab:
        lab.settle()
        assert lab.traffic("R1").prepare()["prefixes"].items() >= expected.items()
