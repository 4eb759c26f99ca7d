"""The world's answer to a DNS packet."""

from collections.abc import Callable

import dns.message
import dns.rdatatype
import dns.rrset

Resolve = Callable[[str], tuple[str, ...]]


def answer(packet: bytes, resolve: Resolve) -> bytes:
    query = dns.message.from_wire(packet)
    response = dns.message.make_response(query, recursion_available=True)
    for question in query.question[:1]:
        addresses = resolve(question.name.to_text(omit_final_dot=True))
        found = [
            item for item in addresses if question.rdtype == (dns.rdatatype.AAAA if ":" in item else dns.rdatatype.A)
        ]
        if found:
            response.answer.append(dns.rrset.from_text_list(question.name, 0, "IN", question.rdtype, found))
    return response.to_wire(want_shuffle=False)
