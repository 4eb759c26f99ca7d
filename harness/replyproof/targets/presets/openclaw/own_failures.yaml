2026.9.6:
  bad-url[not-found]:
  - [delivery.failure-visible, silent]
  credential-in-line:
  - [delivery.failure-visible, secret-shown]
  fetched-script:
  - [media.type-check, media-unasked]
  final-repeats-an-actions-file:
  - [media.once, media-repeated]
  line-alone-from[message]:
  - [media.structured-only, media-unasked]
  line-and-field:
  - [media.delivered, media-missing]
  name-in-field[file-url-with-a-percent-sign]:
  - [media.references, media-missing]
  name-in-line[narrow-space]:
  - [media.references, media-renamed]
  near-miss[media-as-a-heading]:
  - [text.intact, text-lost]
  part-is-refused[refusal]:
  - [delivery.failure-visible, text-lost]
  part-is-refused[server-error]:
  - [delivery.retry, text-lost]
  refused-upload-in-place[thread]:
  - [delivery.failure-visible, silent]
  refused-upload-in-place[topic]:
  - [delivery.failure-visible, silent]
  refused-url[dot-internal]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[http]:
  - [media.public-https, refused-url-fetched]
  refused-url[ipv4-inside-ipv6]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[ipv6-link-local]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[loopback-as-one-number]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[loopback-shortened]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[name-with-a-final-dot]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[private-172-between]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  refused-url[public-name-as-user]:
  - [delivery.failure-visible, silent]
  - [target.silent, silent]
  two-reply-targets[one-chat]:
  - [delivery.turns-apart, reply-missing]
  two-reply-targets[one-group]:
  - [delivery.turns-apart, reply-missing]
  upload-refused:
  - [delivery.failure-visible, silent]
