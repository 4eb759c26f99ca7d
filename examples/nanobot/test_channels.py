from replyproof import conformance

test_telegram = conformance("telegram")
test_discord = conformance("discord")
test_slack = conformance("slack")
