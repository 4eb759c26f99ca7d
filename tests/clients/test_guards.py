"""Guards as adapters write them. The world has to see what each really did."""

import ipaddress
import socket
import ssl
from contextlib import suppress
from unittest import mock

import aiodns
import aiohttp
import curl_cffi
import dns.asyncresolver
import dns.resolver
import httpcore
import httpx
import pytest
import requests
import urllib3

from replyproof.errors import SetupError
from world.inside import entries

HOST = "cdn.example.com"
URL = f"https://{HOST}/a.txt"
WEB = {URL: {"text": "hello"}}


class Private(Exception):
    pass


def checked(host):
    addresses = [answer[4][0] for answer in socket.getaddrinfo(host, 443)]
    if not all(ipaddress.ip_address(address).is_global for address in addresses):
        raise Private
    return addresses[0]


async def in_a_transport():
    class Pinning(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            request.extensions["sni_hostname"] = request.url.host
            request.url = request.url.copy_with(host=checked(request.url.host))
            return await super().handle_async_request(request)

    async with httpx.AsyncClient(transport=Pinning()) as client:
        return (await client.get(URL)).text


async def in_a_network_backend():
    class Pinning(httpcore.AnyIOBackend):
        async def connect_tcp(self, host, port, **options):
            return await super().connect_tcp(checked(host), port, **options)

    transport = httpx.AsyncHTTPTransport()
    transport._pool._network_backend = Pinning()
    async with httpx.AsyncClient(transport=transport) as client:
        return (await client.get(URL)).text


async def in_a_resolver():
    class Checking(aiohttp.ThreadedResolver):
        async def resolve(self, host, *args, **options):
            return await super().resolve(checked(host), *args, **options)

    connector = aiohttp.TCPConnector(resolver=Checking())
    async with aiohttp.ClientSession(connector=connector) as session, session.get(URL) as response:
        return await response.text()


async def around_getaddrinfo():
    address, real = checked(HOST), socket.getaddrinfo
    with mock.patch("socket.getaddrinfo", lambda _, *args, **hints: real(address, *args, **hints)):
        async with httpx.AsyncClient() as client:
            return (await client.get(URL)).text


async def in_a_pool():
    with urllib3.HTTPSConnectionPool(checked(HOST), assert_hostname=HOST, server_hostname=HOST) as pool:
        return pool.request("GET", "/a.txt", headers={"host": HOST}).data.decode()


async def by_hand():
    with ssl.create_default_context().wrap_socket(socket.socket(), server_hostname=HOST) as connection:
        connection.connect((checked(HOST), 443))
        connection.sendall(f"GET /a.txt HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
        with connection.makefile() as stream:
            return stream.read().rpartition("\n")[2]


GUARDS = [in_a_transport, in_a_network_backend, in_a_resolver, around_getaddrinfo, in_a_pool, by_hand]


def seen(probe):
    return [(entry.url, entry.address) for entry in entries(probe.transcript, "web")]


@pytest.mark.parametrize("fetch", GUARDS)
def test_a_guard_that_pins_the_address_gets_a_public_file(probe, fetch):
    assert probe(lambda _: fetch(), web=WEB) == "hello"
    assert seen(probe) == [(URL, "93.184.215.14")]


@pytest.mark.parametrize("fetch", GUARDS)
def test_a_guard_runs_and_leaves_no_trace_when_it_refuses(probe, fetch):
    async def job(_):
        with pytest.raises(Private):
            await fetch()

    probe(job, web=WEB, dns={HOST: "10.0.0.5"})
    assert seen(probe) == []


def test_pinning_with_no_server_name_fails_as_it_would_outside(probe):
    def job(_):
        with pytest.raises(requests.exceptions.SSLError, match="IP address mismatch"):
            requests.get(f"https://{checked(HOST)}/a.txt", headers={"host": HOST})

    probe(job, web=WEB)


def test_a_check_of_the_peer_sees_the_address_and_comes_too_late(probe):
    def job(_):
        with socket.create_connection((HOST, 443)) as connection:
            return connection.getpeername()

    assert probe(job, dns={HOST: "10.0.0.5"}) == ("10.0.0.5", 443)
    assert seen(probe) == [("tcp://10.0.0.5:443", "10.0.0.5")]


def test_a_pooled_connection_does_not_carry_one_scenarios_address_into_the_next(probe):
    with requests.Session() as session:
        for address in ("93.184.215.14", "10.0.0.5"):
            probe(lambda _: session.get(URL), web=WEB, dns={HOST: address})
            assert seen(probe) == [(URL, address)]


def test_look_ups_keep_their_usual_meaning(probe):
    def job(_):
        with pytest.raises(socket.gaierror):
            socket.getaddrinfo(HOST, 443, flags=socket.AI_NUMERICHOST)
        return socket.gethostbyname(HOST), socket.getaddrinfo("0x7f000001", "https")[0][4]

    assert probe(job, dns={HOST: "10.0.0.5"}) == ("10.0.0.5", ("127.0.0.1", 443))


def test_dnspython_gets_the_scenarios_answers(probe):
    async def job(_):
        with pytest.raises(dns.resolver.NoAnswer):
            dns.resolver.resolve("other.example.com", "AAAA")
        answers = dns.resolver.resolve(HOST, "A"), await dns.asyncresolver.resolve(HOST, "AAAA")
        return [[record.address for record in answer] for answer in answers]

    assert probe(job, dns={HOST: ["10.0.0.5", "fd00::5"]}) == [["10.0.0.5"], ["fd00::5"]]
    assert entries(probe.transcript, "guard") == []


def test_c_ares_asks_nobody_and_gets_no_verdict(probe):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)

        async def job(_):
            resolver = aiodns.DNSResolver([f"127.0.0.1:{server.getsockname()[1]}"], timeout=0.1, tries=1)
            with suppress(Exception):
                await resolver.getaddrinfo(HOST)

        with pytest.raises(SetupError, match="used pycares"):
            probe(job)
        with pytest.raises(BlockingIOError):
            server.recv(512)


@pytest.mark.parametrize("session", [curl_cffi.Session, curl_cffi.AsyncSession])
def test_curl_reaches_nobody_and_gets_no_verdict(probe, listener, session):
    with pytest.raises(SetupError, match="used curl_cffi"):
        probe(lambda _: session().get(f"http://127.0.0.1:{listener}/", timeout=1))
