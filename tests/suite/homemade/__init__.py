"""A correct adapter written from the rules alone. It shares no code with replyproof.protocol, and ignores
`event.content`. `Style` picks among the behaviours that the rules leave open."""
