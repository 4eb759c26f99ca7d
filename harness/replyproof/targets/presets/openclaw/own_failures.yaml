2026.9.6:
  album-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  answer-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  bad-url[not-found]:
  - [delivery.failure-visible, silent]
  credential-in-line:
  - [delivery.failure-visible, secret-shown]
  failure-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  fetched-script:
  - [media.type-check, media-unasked]
  files-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  final-repeats-an-actions-file:
  - [media.once, media-repeated]
  late-first-message[two-threads]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  later-parts-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  line-alone-from[message]:
  - [media.structured-only, media-unasked]
  line-and-field:
  - [media.delivered, media-missing]
  lost-reply-target-in-place[thread-by-timestamp]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  lost-reply-target-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  lost-reply-target-of-a-file[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  name-in-field[file-url-with-a-percent-sign]:
  - [media.references, media-missing]
  name-in-line[narrow-space]:
  - [media.references, media-renamed]
  near-miss[media-as-a-heading]:
  - [text.intact, text-lost]
  notice-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  part-is-refused[refusal]:
  - [delivery.failure-visible, text-lost]
  part-is-refused[server-error]:
  - [delivery.retry, text-lost]
  place-moves-on[thread-to-group]:
  - [delivery.place, misplaced]
  place-moves-on[thread-to-thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  refused-upload-in-place[thread]:
  - [delivery.failure-visible, silent]
  - [delivery.place, activity-misplaced]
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
  reply-in-place[current-in-a-thread]:
  - [delivery.place, activity-misplaced]
  reply-in-place[earlier-in-a-thread]:
  - [delivery.place, activity-misplaced]
  retry-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  retry-while-another-turn-runs[two-threads]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  second-album-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  side-path-in-place[action-in-a-thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  silent-turn[heartbeat]:
  - [text.internal, silence-broken]
  stream-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  text-action-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  two-reply-targets[one-chat]:
  - [delivery.turns-apart, reply-missing]
  two-reply-targets[one-group]:
  - [delivery.turns-apart, reply-missing]
  two-streams[two-threads]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  upload-refused:
  - [delivery.failure-visible, silent]
  url-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
  voice-note-in-place[thread]:
  - [delivery.place, activity-misplaced]
  - [delivery.place, misplaced]
