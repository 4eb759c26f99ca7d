"""What holds for any bytes on a target's stdout. The fuzzer and the tests share it."""

from replyproof.targets.command.json_lines import Breach, Reader

PIECES = [
    b'{"type":"next"}\n',
    b'{"type":"hello","protocol":1',
    b'{"type":"send","chatId":"c"',
    b'{"type":"edit","chatId":"c","messageId":"m","text":"',
    b',"media":[{"name":"a","data":"',
    b',"canvas":[{"a":',
    b',"id":',
    b',"text":"',
    b'"}]',
    b"}\n",
    b"\\ud800",
    b"\xef\xbb\xbf",
    b"\xff",
    b"\r\n",
    b"1e999",
    b"[" * 600,
]


def read(data, size):
    reader, requests = Reader(limit=2000), []
    try:
        for start in range(0, len(data), size):
            for request in reader.feed(data[start : start + size]):
                requests.append(request)
    except Breach as breach:
        assert len(str(breach).encode()) < 5000
        return requests, str(breach)
    return requests, None


def check(data):
    """It gives requests or a breach, and the same ones however the bytes were cut."""
    assert read(data, 1 + len(data) % 7) == read(data, len(data) + 1)
