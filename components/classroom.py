"""This machine's address on the local network, read from its interfaces."""

import ipaddress
import socket

import psutil
import segno

VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "utun",
    "tun",
    "tailscale",
    "vethernet",
)


def local_hosts() -> list[str]:
    """IPv4 addresses that others may reach, the likeliest first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL), not host.is_private, str(host))
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for host in (
            ipaddress.ip_address(a.address) for a in addresses if a.family == socket.AF_INET
        )
        if not (host.is_loopback or host.is_link_local)
    ]
    return [host for *_, host in sorted(found)]


def announce(addresses: list[str]) -> None:
    print("Classroom mode: anyone on this network can open the page. There is no password.")
    if not addresses:
        print("This machine is on no network yet. Join one, and start SGen Lab again.", flush=True)
        return
    segno.make(addresses[0], micro=False).terminal(compact=True)
    print(f"Students open {' or '.join(addresses)}", flush=True)
