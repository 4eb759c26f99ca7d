import httpx
import pytest

from replyproof.platform import Request, Upload, read_form


def form_of(body, content_type="multipart/form-data; boundary=b"):
    return read_form(Request("POST", "https", "example.com", None, "/?q=1", {"content-type": content_type}, body))


def test_fields_and_files_come_out_as_they_went_in():
    data = b"\r\n--b\x00\r\n--bound\r\n" * 1000
    sent = httpx.Request("POST", "https://example.com", data={"a": "é\r\n", "b": ""}, files={"f": ("é; x.png", data)})
    form = form_of(sent.read(), sent.headers["content-type"])
    assert form.fields == {"q": "1", "a": "é\r\n", "b": ""}
    assert form.files == {"f": Upload("é; x.png", data, "image/png")}


@pytest.mark.parametrize(
    "arguments",
    [(b"junk",), (b"--b\r\nContent-Type: text/plain\r\n\r\nx\r\n--b--\r\n",), (b"--b--\r\n", "multipart/form-data")],
)
def test_a_malformed_body_is_a_value_error(arguments):
    with pytest.raises(ValueError):
        form_of(*arguments)
