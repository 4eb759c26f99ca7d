"""Markdown as plain text, with tables as lists."""

import pyromark

OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TABLES


def as_plain_text(source):
    text, numbers, addresses, headings, cells = "", [], [], None, []
    for event in pyromark.events(source, options=OPTIONS):
        match event:
            case {"Text": piece} | {"Code": piece} | {"Html": piece} | {"InlineHtml": piece}:
                text += piece
            case {"Start": {"Link": link}} | {"Start": {"Image": link}}:
                addresses.append(link["dest_url"])
            case {"End": "Link" | "Image"}:
                text += f" ({addresses.pop()})"
            case {"Start": {"List": first}}:
                numbers.append(first)
            case {"End": {"List": _}}:
                numbers.pop()
                text += "\n"
            case {"Start": "Item"} if numbers[-1] is None:
                text += "\n◦ "
            case {"Start": "Item"}:
                text += f"\n{numbers[-1]}) "
                numbers[-1] += 1
            case {"Start": "TableCell"}:
                before, text = text, ""
            case {"End": "TableCell"}:
                cells, text = [*cells, text], before
            case {"End": "TableHead"}:
                headings, cells = cells, []
            case {"End": "TableRow"}:
                text += "; ".join(f"{heading}: {cell}" for heading, cell in zip(headings, cells, strict=True)) + "\n"
                cells = []
            case "SoftBreak" | "HardBreak" | {"End": "CodeBlock" | "Table"}:
                text += "\n"
            case {"End": "Paragraph" | {"Heading": _}}:
                text += "\n\n"
    return text.strip("\n")
