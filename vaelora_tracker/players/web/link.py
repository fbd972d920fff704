"""The address at which players find the page. It is kept, so that phones survive a restart."""

import errno
import json
import os
import re
import secrets
import socket
from dataclasses import asdict, dataclass, replace
from ipaddress import IPv4Address
from pathlib import Path

from vaelora_tracker.errors import Unavailable
from vaelora_tracker.players.private_file import keep_privately
from vaelora_tracker.storage.settings import folders

DEFAULT_PORT = 8377
LOOPBACK = "127.0.0.1"

# 80 bits, in characters that can be told apart when typed with a TV's remote.
_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
_KEY_LENGTH = 16
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|lxc|tap|u?tun|veth|virbr|wg|zt)|hyper-v|tailscale|vbox|virtual|vmnet|vpn",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    port: int
    key: str = ""
    """The secret part of the address. Without one, the page is for this machine alone."""

    @property
    def host(self) -> str:
        """The address to listen on."""
        return "0.0.0.0" if self.key else LOOPBACK

    def urls(self) -> list[str]:
        """Return the addresses of the page, the likeliest first."""
        hosts = lan_addresses() if self.key else []
        return [f"http://{host}:{self.port}/{self.key}" for host in hosts or [LOOPBACK]]


def lan_addresses() -> list[str]:
    """Read this machine's addresses from its interfaces, those of VPNs and containers last."""
    import ifaddr

    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ((address := IPv4Address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return list(dict.fromkeys(text for *_, text in sorted(found, key=lambda one: one[:2])))


def _file() -> Path:
    return folders.data() / "players-link.json"


def _recall() -> Link:
    try:
        kept = json.loads(_file().read_bytes())
        port, key = kept["port"], kept["key"]
        if 0 < port < 65536 and re.fullmatch(f"([{_ALPHABET}]{{{_KEY_LENGTH}}})?", key):
            return Link(int(port), key)
    except (OSError, ValueError, KeyError, TypeError):
        pass  # Nothing is lost that a new link does not replace.
    return Link(DEFAULT_PORT)


def listen(link: Link, other_port: str = "another") -> socket.socket:
    try:
        return socket.create_server((link.host, link.port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            why = "is in use, perhaps by another `serve` or `share`"
        else:
            why = f"cannot be opened ({os.strerror(error.errno or 0)})"
        raise Unavailable(f"Port {link.port} {why}. Try {other_port}.") from None


def open_link(
    *, lan: bool, port: int | None, renew: bool, port_option: str
) -> tuple[Link, socket.socket]:
    """Listen at last time's link, or as asked. Port 0 is any free one, and is not kept."""
    kept = _recall()
    wanted = replace(kept, port=port or kept.port)
    if renew or (lan and not kept.key):
        wanted = replace(wanted, key="".join(secrets.choice(_ALPHABET) for _ in range(_KEY_LENGTH)))
    link = Link(0 if port == 0 else wanted.port, wanted.key if lan else "")
    other = link.port + 1 if 1024 <= link.port < 65535 else DEFAULT_PORT
    listener = listen(link, f"`{port_option}{other}`")
    try:
        if wanted != kept:
            keep_privately(_file(), asdict(wanted), "The link")
    except Unavailable:
        listener.close()
        raise
    return replace(link, port=listener.getsockname()[1]), listener


def describe(link: Link) -> list[str]:
    """Return what to tell the GM."""
    first, *others = link.urls()
    if not link.key:
        return [f"The players' view, on this machine only: {first}"]
    lines = [f"The players' view: {first}"]
    if f"//{LOOPBACK}:" in first:
        lines.append("This machine is on no network, so no phone can reach it yet.")
    return lines + [f"On another of this machine's networks: {url}" for url in others]
