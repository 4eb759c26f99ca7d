"""The fetcher, against a mock transport and a resolver that is a table. One test opens its own TLS listener."""

import asyncio
import gzip
import ssl
import zlib

import httpx
import pytest
import trustme

from protocol.fakes import ELF, PNG
from replyproof.protocol import Fetcher, MediaError

PUBLIC, PUBLIC_V6 = "93.184.215.14", "2606:2800:21f:cb07::1"
URL = "https://cdn.example.com/a.png"


class Web(Fetcher):
    def __init__(self, *answers, dns=None, **limits):
        super().__init__(transport=httpx.MockTransport(self.answer), **limits)
        self.answers, self.dns, self.requests = list(answers), dns or {}, []

    async def answer(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def resolve(self, host, port):
        return self.dns.get(host, [PUBLIC])

    def get(self, url=URL):
        return asyncio.run(self.fetch(url))


def ok(data=PNG, **headers):
    return httpx.Response(200, content=data, headers={k.replace("_", "-"): v for k, v in headers.items()})


def redirect(location):
    return httpx.Response(302, headers={"location": location, "set-cookie": "a=b"})


def test_it_connects_to_the_address_that_it_checked():
    web = Web(ok())
    upload = web.get("https://CDN.example.com:8443/图 1.png?sig=a%2Fb,#part")
    assert (upload.name, upload.data, upload.mime) == ("图 1.png", PNG, "image/png")
    [request] = web.requests
    assert str(request.url) == f"https://{PUBLIC}:8443/%E5%9B%BE%201.png?sig=a%2Fb,"
    assert (request.headers["host"], request.extensions["sni_hostname"]) == ("cdn.example.com:8443", "cdn.example.com")


def test_the_next_address_is_tried_when_one_is_down():
    web = Web(httpx.ConnectError("down"), ok(), dns={"cdn.example.com": [PUBLIC_V6, PUBLIC]})
    assert web.get().data == PNG
    assert [request.url.host for request in web.requests] == [PUBLIC_V6, PUBLIC]


@pytest.mark.parametrize("answers", [["10.0.0.1"], [PUBLIC, "127.0.0.1"], ["::ffff:10.0.0.1"], ["fe80::1%eth0"], []])
def test_one_bad_dns_answer_stops_the_fetch(answers):
    web = Web(ok(), dns={"cdn.example.com": answers})
    with pytest.raises(MediaError):
        web.get()
    assert web.requests == []


@pytest.mark.parametrize(
    "location", ["http://example.com/", "https://10.0.0.1/", "//0x7f.1/", "https://inside.example.com/", "https://["]
)
def test_a_bad_redirect_is_not_followed(location):
    web = Web(redirect(location), ok(), dns={"inside.example.com": ["192.168.0.2"]})
    with pytest.raises(MediaError):
        web.get()
    assert len(web.requests) == 1


def test_a_public_redirect_is_followed_with_no_cookie():
    web = Web(redirect("/b"), redirect("https://other.example.com/c"), ok())
    assert web.get().name == "a.png"
    assert [request.headers["host"] + request.url.path for request in web.requests[1:]] == [
        "cdn.example.com/b",
        "other.example.com/c",
    ]
    assert not any("cookie" in request.headers for request in web.requests)


async def endless(pause=0):
    while True:
        await asyncio.sleep(pause)
        yield b"x" * 10


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        (lambda: [ok(PNG * 99)], "too large"),
        (lambda: [ok(endless())], "too large"),
        (lambda: [ok(gzip.compress(bytes(5000)), content_encoding="gzip")], "too large"),
        (lambda: [ok(gzip.compress(gzip.compress(PNG)), content_encoding="gzip, gzip")], "failed"),
        (lambda: [ok(endless(60))], "too long"),
        (lambda: [redirect("/again")] * 6, "too many redirects"),
        (lambda: [httpx.Response(404)], "404"),
        (lambda: [httpx.ReadError("reset")], "failed"),
        (lambda: [ok(ELF)], "not allowed"),
        (lambda: [ok(b"")], "empty"),
    ],
)
def test_limits_and_failures_give_a_reason(answers, reason):
    with pytest.raises(MediaError, match=reason):
        Web(*answers(), max_bytes=1000, timeout=0.05 if reason == "too long" else 30).get()


@pytest.mark.parametrize(
    ("disposition", "data", "name", "mime"),
    [
        ("attachment; filename=rain.csv", b"a,b", "rain.csv", "text/csv"),
        ("attachment; filename*=UTF-8''%E9%9B%A8.png; filename=\"x.png\"", PNG, "雨.png", "image/png"),
        ('attachment; filename="雨.png"'.encode(), PNG, "雨.png", "image/png"),
        ('attachment; filename="../../a.png"', PNG, "a.png", "image/png"),
        ("attachment; filename*0=a; filename*=b", PNG, "export.png", "image/png"),
        ("inline", PNG, "export.png", "image/png"),
    ],
)
def test_a_download_keeps_its_declared_name(disposition, data, name, mime):
    answer = ok(data, content_disposition=disposition, content_type="application/octet-stream")
    upload = Web(answer).get("https://example.com/export")
    assert (upload.name, upload.mime) == (name, mime)


def test_a_header_cannot_make_content_audio():
    assert Web(ok(b"words", content_type="audio/ogg")).get().mime == "application/octet-stream"


@pytest.mark.parametrize(("certified", "outcome"), [("cdn.example.com", "a.png"), ("other.example.com", "failed")])
def test_the_certificate_is_checked_against_the_name(certified, outcome):
    authority = trustme.CA()
    server_context, client_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.issue_cert(certified).configure_cert(server_context)
    authority.configure_trust(client_context)

    class ToOwnListener(Fetcher):
        async def resolve(self, host, port):
            return ["127.0.0.1"]

        def check_addresses(self, addresses):
            pass

    async def serve(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(PNG), PNG))
        writer.close()

    async def fetch():
        server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=server_context)
        async with server, httpx.AsyncHTTPTransport(verify=client_context) as transport:
            url = f"https://cdn.example.com:{server.sockets[0].getsockname()[1]}/a.png"
            try:
                return (await ToOwnListener(transport=transport).fetch(url)).name
            except MediaError as error:
                return str(error)

    assert asyncio.run(fetch()).endswith(outcome)


def test_a_web_page_is_no_picture():
    page = b"<!doctype html><title>Sign in</title>"
    with pytest.raises(MediaError, match="a web page"):
        Web(ok(page, content_type="text/html")).get()
    assert Web(ok(page, content_type="text/html")).get("https://cdn.example.com/a.html").data == page
    assert Web(ok(content_type="text/html")).get().mime == "image/png"


def encoded(body, encoding):
    return httpx.Response(200, headers={"content-encoding": encoding}, stream=httpx.ByteStream(body))


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:])),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ],
)
def test_a_compressed_download_arrives_whole_or_not_at_all(encoding, compress):
    data = PNG + bytes(range(256))
    body = compress(data)
    assert Web(encoded(body, encoding)).get().data == data
    with pytest.raises(MediaError, match="cut off"):
        Web(encoded(body[: len(body) // 2], encoding)).get()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("setup.bat", ok(b"del *")),
        ("a.png", ok(b"del *", content_disposition='attachment; filename="setup.CMD. "')),
        ("notes", ok(b"@echo off\r\ndel *")),
        ("setup.msi", ok(b"\xd0\xcf\x11\xe0" + bytes(600))),
        ("a.doc", ok(b"\xd0\xcf\x11\xe0" + bytes(600) + bytes.fromhex("84100c0000000000c000000000000046"))),
        ("get", ok(b"\0\1\2", content_type="application/x-msdownload")),
        ("game.jar", ok(b"PK\3\4" + bytes(60))),
    ],
)
def test_a_program_without_a_signature_is_refused_too(name, answer):
    with pytest.raises(MediaError, match="type of file"):
        Web(answer).get(f"https://cdn.example.com/{name}")
